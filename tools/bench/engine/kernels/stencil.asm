; Jacobi relaxation with four neighbours on a torus, from U to V and back.
U:      FILL    PE * 37 mod 101 + 1
V:      BLK     1

RELAX   MACRO   FROM, TO
        LDR     FROM
        GRID    1, 0
        LDA     $R
        GRID    -2, 0
        ADRN    $R
        LDR     FROM
        GRID    0, 1
        ADRN    $R
        GRID    0, -2
        ADRN    $R
        MLRN    =0.25
        STA     TO
        ENDM

        LIT(3)  1, PASSES - 1, 0
PASS:   RELAX   U, V
        RELAX   V, U
        TXLTM(3) ,PASS
