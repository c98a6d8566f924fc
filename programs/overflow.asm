; Catch floating-point overflow with a trap: the highest power of 2, 3, 4, ... that a float can hold.
;
; Each PE multiplies by its own base again and again, and the loop makes no test at all. When some
; product overflows, the instruction completes, sets the mode bit F in the PEs at fault, and calls the
; handler. It records their answer and disables them; the others go on.

BASE:   FILL    PE + 2
HIGHEST: IBLK   1

        LDA     =1.0
        TRAPON  CAUGHT
AGAIN:  MLRN    BASE
        ALIT(0) 1                       ; count the multiplications that are behind us
        JUMP    AGAIN

CAUGHT: WHERE   F
        LDS     $I0
        STS     HIGHEST
        ENDWHERE
        SETE    E.AND.-F
        NONE    E, DONE
        TRAPON  CAUGHT                  ; a trap turns traps off
        RET
DONE:   HALT
