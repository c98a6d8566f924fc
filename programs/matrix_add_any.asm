; Add two matrices of any size, on any number of PEs.
;
; A matrix is dealt to the PEs in reading order, so it fills extent(A) rows of memory. Each pass of
; the loop adds one of those rows. The padding at the end of the last row is added too, and ignored.
;
; Try:  illiac run programs/matrix_add_any.asm --load A=programs/data/a.csv --load B=programs/data/b.csv --pes 5

        MEMORY  65536                   ; the most that a PE can have; unused rows cost nothing

A:      MATRIX                          ; takes the shape of the file that --load gives it
B:      MATRIX
C:      MATRIX  nrows(A), ncols(A)

        IF      nrows(B) != nrows(A) | ncols(B) != ncols(A)
        ERROR   "A and B must have the same shape"
        ENDIF

        LIT(0)  1, extent(A) - 1, 0     ; ACAR0 counts the rows of memory
AGAIN:  LDA     A(0)
        ADRN    B(0)
        STA     C(0)
        TXLTM(0) ,AGAIN
        HALT
