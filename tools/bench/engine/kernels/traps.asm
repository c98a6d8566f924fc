; An overflow that traps in every pass. A trap turns traps off.
        LIT(3)  1, PASSES - 1, 0
PASS:   TRAPON  CAUGHT
        LDA     =1e308
        MLRN    =10
        TXLTM(3) ,PASS
        HALT
CAUGHT: ALIT(0) 1
        RET
