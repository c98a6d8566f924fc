; Find the edges in a picture of any size, with Sobel's operator.
;
; An edge is where brightness changes fast. The slope in one direction is the three pixels ahead minus
; the three behind, with the middle pair counted twice. The result adds the sizes of the slopes down
; and across. The border of the picture has no slope, and stays black.
;
; Try:  illiac run programs/edges.asm --load PICTURE=programs/data/shapes.pgm --save EDGES=edges.png --stretch

        MEMORY  65536
        INCLUDE "matrix.inc"

PICTURE: MATRIX
EDGES:  MATRIX  nrows(PICTURE), ncols(PICTURE)

DIFFERENCE MACRO down, right            ; adds the pixel at that offset, less the opposite one
        NEIGHBOUR 0, PICTURE, down, right
        ADRN    $R
        NEIGHBOUR 0, PICTURE, -down, -right
        SBRN    $R
        ENDM

SLOPE   MACRO   down, right
        CLRA
        DIFFERENCE down, right
        ADRN    $A
        DIFFERENCE down + right, right + down
        DIFFERENCE down - right, right - down
        SAP
        ENDM

        FOR_MATRIX 0, PICTURE
AGAIN:  CLRA
        WHERE_INSIDE 0, PICTURE
        SLOPE   1, 0
        LDS     $A
        SLOPE   0, 1
        ADRN    $S
        ENDWHERE
        STA     EDGES(0)
        NEXT    0, AGAIN
        HALT
