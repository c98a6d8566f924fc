; C = A × B, where A is 16 × 16 and B has a column in each PE.
C:      BLK     16
A:      FILL    PE mod 7 - 2.5
        REPEAT  15, I
        FILL    (PE + 3 * I + 3) mod 7 - 2.5
        ENDR
B:      FILL    5 * PE mod 11 / 4
        REPEAT  15, I
        FILL    (5 * PE + I + 1) mod 11 / 4
        ENDR

        LIT(3)  1, PASSES - 1, 0
PASS:   LIT(0)  1, 15, 0
ROW:    LDS     =0
        LIT(1)  1, 15, 0
TERM:   BCAST   A(0), $I1
        MLRN    B(1)
        ADRN    $S
        LDS     $A
        TXLTM(1) ,TERM
        STA     C(0)
        TXLTM(0) ,ROW
        TXLTM(3) ,PASS
