; Add two matrices in three instructions, one element to a PE.
;
; A row of memory holds one word in every PE. So an 8 x 8 matrix fills exactly one row of the 64 PEs,
; and one ADRN makes all 64 additions. A serial machine would go round a loop 64 times.
;
; Try your own matrices (matrix_add_any.asm takes those with more elements than PEs):
;       illiac run programs/matrix_add.asm --load A=programs/data/a.csv --load B=programs/data/b.csv

A:      FILL    PE + 1                  ; sample data: 1, 2, 3, ...
B:      FILL    100 * (PE div WIDTH + 1) ; 100 along the top of the matrix, 200 below that, ...
C:      BLK     1                       ; room for the answer

        LDA     A                       ; every PE loads its element of A into its register RGA,
        ADRN    B                       ; adds its element of B (ADd, Round and Normalize),
        STA     C                       ; and stores the sum as its element of C
        HALT
