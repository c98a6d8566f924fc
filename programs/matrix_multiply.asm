; Multiply two N x N matrices by broadcast, in N * N steps instead of N * N * N.
;
; Row i of a matrix is a row of memory, so PE j holds column j. Then
;       row i of C = A[i,0] * (row 0 of B) + A[i,1] * (row 1 of B) + ...
; Each term is one number, broadcast to all PEs, times a row that is already in place. Nothing is routed.
;
; Try your own 8 x 8 matrices, or any other size with --pes:
;       illiac run programs/matrix_multiply.asm --load A=programs/data/a.csv --load B=programs/data/b.csv

        PES     8

        IF      NPE > 512
        ERROR   "each matrix takes N rows, so at most 512 PEs; cannon.asm suits larger machines"
        ENDIF

A:      REPEAT  NPE, i
        FILL    i + PE
        ENDR
B:      REPEAT  NPE, i
        FILL    i - PE
        ENDR
C:      BLK     NPE

        LIT(0)  1, NPE - 1, 0           ; a loop word: increment, limit and index. This index is i
ROW:    LDS     =0                      ; RGS gathers row i of C
        LIT(1)  1, NPE - 1, 0           ; and this one is k
TERM:   BCAST   A(0), $I1               ; every RGA := A[i,k], which PE k holds
        MLRN    B(1)
        ADRN    $S
        LDS     $A
        TXLTM(1) TERM                   ; go back if k < its limit, and add 1 to k
        STS     C(0)
        TXLTM(0) ROW
        HALT
