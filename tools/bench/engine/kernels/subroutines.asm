; 30,000 small subroutines, each called once in a pass.
        LIT(3)  1, PASSES - 1, 0
PASS:
        REPEAT  30000, K
        CALL    @BODY
        JUMP    @NEXT
@BODY:  ADD     =K
        EOR     $PE
        RET
@NEXT:
        ENDR
        TXLTM(3) ,PASS
