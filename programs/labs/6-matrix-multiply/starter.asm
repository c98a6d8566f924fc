; Lab 6: Matrix multiplication. README.md has the task; README.zh.md 是中文说明。

        PES     8
        WIDTH   8

A:      REPEAT  NPE, i                  ; sample data; marking replaces it
        FILL    i + PE
        ENDR
B:      REPEAT  NPE, i
        FILL    2 * (i == PE)           ; twice the identity
        ENDR
C:      BLK     NPE

        LIT(0)  1, NPE - 1, 0           ; i counts from 0 to 7
ROW:    LDA     A(0)
        ; Work out row i of C here, with a loop over k in ACAR1.
        STA     C(0)
        TXLTM(0) ,ROW
        HALT
