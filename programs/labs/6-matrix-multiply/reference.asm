; Lab 6: Matrix multiplication on a ring. The reference solution.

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
        LDS     =0.0                    ; row i of C grows in RGS
        LDX     $PE                     ; k, where RGR holds A[i, k]
        LIT(1)  1, NPE - 1, 0
TERM:   LDA     *B                      ; B[k, j], with a different k in each PE
        MLRN    $R
        ADRN    $S
        LDS     $A
        RTL     -1
        LDA     $X
        ADD     =1
        AND     =NPE - 1
        LDX     $A
        TXLTM(1) ,TERM
        STS     C(0)
        TXLTM(0) ,ROW
        HALT
