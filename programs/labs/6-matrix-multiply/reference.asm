; Lab 6: Matrix multiplication. The reference solution.

        PES     8
        WIDTH   8

A:      REPEAT  NPE, i                  ; sample data; marking replaces it
        FILL    i + PE
        ENDR
B:      REPEAT  NPE, i
        FILL    2 * (i == PE)           ; twice the identity
        ENDR
C:      BLK     NPE

        LIT(0)  1, NPE - 1, 0           ; i
ROW:    LDS     =0.0                    ; row i of C grows in RGS
        LDB     A(0)
        LIT(1)  1, NPE - 1, 0           ; k
TERM:   BCAST   $B, $I1                 ; A[i, k], in every PE
        MLRN    B(1)
        ADRN    $S
        LDS     $A
        TXLTM(1) ,TERM
        STS     C(0)
        TXLTM(0) ,ROW
        HALT
