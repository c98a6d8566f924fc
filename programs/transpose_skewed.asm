; Transpose an N x N matrix through skewed storage, where columns are as easy to read as rows.
;
; Stored straight, a column lies in one PE, and takes N steps to read. So row i is stored rotated by
; i places. Now each column has one element in every PE, though at a different address in each:
;
;       straight        PE 0   1   2   3        skewed  PE 0   1   2   3
;                         00  01  02  03                  00  01  02  03
;                         10  11  12  13                  13  10  11  12
;                         20  21  22  23                  22  23  20  21
;                         30  31  32  33                  31  32  33  30
;
; That is what the index register RGX is for: with *SKEWED, each PE adds its own RGX to the address.

        PES     8

        IF      NPE > 512
        ERROR   "each matrix takes N rows, so at most 512 PEs; transpose_shuffle.asm suits larger machines"
        ENDIF

A:      REPEAT  NPE, i
        FILL    10 * i + PE
        ENDR
SKEWED: BLK     NPE
T:      BLK     NPE

        LIT(0)  1, NPE - 1, 0
ROW:    LDR     A(0)
        RTL     $I0                     ; rotate row i by i
        STR     SKEWED(0)
        TXLTM(0) ROW

        LDX     $PE                     ; column 0 lies down the diagonal
        LIT(0)  1, NPE - 1, 0           ; j
        LIT(1)  -1, 0, 0                ; and -j
COLUMN: LDR     *SKEWED                 ; all of column j in one access,
        RTL     $I1                     ; rotated back so that its first element is in PE 0,
        STR     T(0)                    ; is row j of the transpose
        RTL     $X, 1                   ; the next column lies one PE further on
        LDX     $R
        INCRXC(1)
        TXLTM(0) COLUMN
        HALT
