; A polynomial of degree 8 on four rows, by Horner's rule.
Y:      BLK     4
X:      FILL    PE / NPE
        FILL    PE / NPE - 1
        FILL    1 - PE / NPE
        FILL    0.5 - PE / NPE

        LIT(3)  1, PASSES - 1, 0
PASS:   LIT(0)  1, 3, 0
ROW:    LDA     =0.5
        REPEAT  8, K
        MLRN    X(0)
        ADRN    =1.0 / (K + 1)
        ENDR
        STA     Y(0)
        TXLTM(0) ,ROW
        TXLTM(3) ,PASS
