; Conway's Game of Life on a board that wraps round, one cell to a PE.
;
; A cell is alive in the next generation if it has three live neighbours, or has two and is alive.
; Eight neighbours would take eight routes, but four are enough: add up each line of three cells,
; and then add the lines above and below. That counts the cell itself too.
;
; Watch it:     illiac view programs/life.asm --show CELLS --speed 300 --pes 16384 -D GENERATIONS=1000
; A glider:     illiac run programs/life.asm --pes 64 --load CELLS=programs/data/glider.csv -D GENERATIONS=4

        PES     1024
        INCLUDE "loop.inc"

GENERATIONS EQU 60

        IF      WIDTH < 3 | HEIGHT < 3
        ERROR   "the board needs a grid of at least 3 x 3 PEs"
        ENDIF

; The R-pentomino, five cells that take a long time to settle:    . # #
MID     EQU     HEIGHT div 2 * WIDTH + WIDTH div 2      ;         # # .
ABOVE   EQU     MID - WIDTH                             ;         . # .
CELLS:  IFILL   PE == ABOVE | PE == ABOVE + 1 | PE == MID - 1 | PE == MID | PE == MID + WIDTH

        FOR     0, 1, GENERATIONS, DONE
AGAIN:  LDA     CELLS
        LDB     $A
        GRID    $B, 0, 1                ; from the west
        ADD     $R
        GRID    $B, 0, -1               ; from the east
        ADD     $R
        LDB     $A                      ; the live cells in this line of three
        GRID    $B, 1, 0                ; the line above
        ADD     $R
        GRID    $B, -1, 0               ; the line below
        ADD     $R                      ; the live cells in the block of nine

        IEQ     =3                      ; I: three neighbours and dead, or two and alive
        SUB     CELLS
        JEQ     =3                      ; J: three neighbours
        CLRA
        WHERE   I.OR.J
        LDA     =1
        ENDWHERE
        STA     CELLS
        NEXT    0, AGAIN
DONE:   HALT
