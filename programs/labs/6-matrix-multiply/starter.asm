; Lab 6: Matrix multiplication on a ring. README.md has the task; README.zh.md 是中文说明。

        PES     8
        WIDTH   8
        NETWORK "ring"

A:      REPEAT  NPE, i                  ; sample data; marking replaces it
        FILL    i + PE
        ENDR
B:      REPEAT  NPE, i
        FILL    2 * (i == PE)           ; twice the identity
        ENDR
C:      BLK     NPE

        LIT(0)  1, NPE - 1, 0           ; i counts from 0 to NPE - 1
ROW:    LDR     A(0)
        ; Work out row i of C here, as row i of A goes once round the ring.
        STR     C(0)
        TXLTM(0) ,ROW
        HALT
