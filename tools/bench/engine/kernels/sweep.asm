; Jacobi relaxation with a line of points in each row of memory, and the ends of each line joined.
U:      FILL    PE mod 19
        REPEAT  15, I
        FILL    (PE * 37 + I) mod 101
        ENDR
V:      BLK     16

RELAX   MACRO   FROM, TO
        LIT(0)  1, 14, 1
@LINE:  LDA     FROM - 1(0)
        ADRN    FROM + 1(0)
        LDR     FROM(0)
        RTL     1
        ADRN    $R
        RTL     -2
        ADRN    $R
        MLRN    =0.25
        STA     TO(0)
        TXLTM(0) ,@LINE
        ENDM

        LIT(3)  1, PASSES - 1, 0
PASS:   RELAX   U, V
        RELAX   V, U
        TXLTM(3) ,PASS
