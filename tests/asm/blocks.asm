M       MACRO a
        LDA   a
DONE:   NOP
        ENDM
OUTER   MACRO op
        M     =1
        op    =1
        ENDM
        M     3
        OUTER SUM
        M
M       MACRO
        ENDM
N       MACRO a, a
        ENDM
O       MACRO 1
        ENDM
        MACRO P a
        ENDM
        EQU   1
        REPEAT LATER
        ENDR
LATER   EQU   1
        REPEAT -1
        ENDR  2
        IF    I
        END
        ENDIF
        IF    WIDTH
        END
        ENDIF
WIDTH:  NOP
        ELSE
        ENDR
        BLK
        INCLUDE "absent.inc"
        INCLUDE "reduce"
        INCLUDE "."
        INCLUDE "faulty.inc"
        REPEAT 2
