; Read a row, a column and both diagonals of a matrix in shared memory: 16 banks against 17.
;
; Word a lies in bank a mod M, and a bank gives one word in a cycle. The 16 PEs read words that are a
; fixed stride apart. If the stride shares no factor with M, they use 16 different banks, and one
; cycle serves them all. So the Burroughs BSP had a prime number of banks, 17: only a multiple of 17
; is then a bad stride. The matrix is stored row by row, PITCH words to a row:
;
;                       stride          bank cycles     16 banks   17 banks   17, and PITCH=19
;       row             1                                   1          1          1
;       column          PITCH                              16          1          1
;       diagonal        PITCH + 1                           1         16          1
;       antidiagonal    PITCH - 1                           1          1          1
;
; With 16 banks no pitch serves all four, since PITCH or PITCH + 1 is even. See the cost of each line:
;       illiac run programs/banks.asm --profile --banks 16
;       illiac run programs/banks.asm --profile
;       illiac run programs/banks.asm --profile -D PITCH=19

        MACHINE bsp

PITCH   EQU     NPE

        IF      PITCH < NPE | NPE > 512
        ERROR   "PITCH must be at least the number of PEs, and that at most 512"
        ENDIF

M:      ISHARED NPE * PITCH
ROW:    IBLK    1
COLUMN: IBLK    1
DIAGONAL: IBLK  1
ANTIDIAGONAL: IBLK 1

        LDA     $PE                     ; make M[i,j] = 100 i + j, a row at a time
        LIT(0)  PITCH, (NPE - 1) * PITCH, 0
BUILD:  STV     M(0), 1
        ADD     =100
        TXLTM(0) BUILD

        LDV     M, 1                    ; the first word, and the stride
        STA     ROW
        LDV     M, PITCH
        STA     COLUMN
        LDV     M, PITCH + 1
        STA     DIAGONAL
        LDV     M + NPE - 1, PITCH - 1
        STA     ANTIDIAGONAL
        HALT
