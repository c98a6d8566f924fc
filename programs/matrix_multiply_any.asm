; Multiply two matrices of any size, on any number of PEs.
;
; Each PE computes its own elements of C, one memory row at a time. For C[i][j] it needs A[i][k] and
; B[k][j], which lie in other PEs, so GATHER fetches them through the network. That works for every
; shape, but most of the time goes in finding and moving data. matrix_multiply.asm and cannon.asm
; are much faster, because they fit the matrices to the array.
;
; Try:  illiac run programs/matrix_multiply_any.asm --load A=programs/data/a.csv --load B=programs/data/b.csv --pes 10

        MEMORY  65536
        INCLUDE "matrix.inc"

A:      MATRIX
B:      MATRIX
C:      MATRIX  nrows(A), ncols(B)
START:  IBLK    1                       ; the number of A[i][0]
COLUMN: IBLK    1                       ; j
FACTOR: BLK     1

        IF      ncols(A) != nrows(B)
        ERROR   "B must have as many rows as A has columns"
        ENDIF

        FOR_MATRIX 0, C
AGAIN:  WHERE_ELEMENTS 0, C
        ELEMENT_ROW 0, C
        MUL     =ncols(A)
        STA     START
        ELEMENT_COLUMN 0, C
        STA     COLUMN
        CLRA
        STA     C(0)

        LIT(1)  1, ncols(A) - 1, 0      ; k
TERM:   LDA     START
        ADD     $I1
        GATHER  2, A                    ; A[i][k]
        STA     FACTOR
        LDA     $I1
        MUL     =ncols(B)
        ADD     COLUMN
        GATHER  2, B                    ; B[k][j]
        MLRN    FACTOR
        ADRN    C(0)
        STA     C(0)
        NEXT    1, TERM

        ENDWHERE
        NEXT    0, AGAIN
        HALT
