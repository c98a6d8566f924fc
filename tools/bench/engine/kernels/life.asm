; Conway's Life on a torus. A cell lives if its neighbours' count, ORed with itself, is 3.
CELLS:  IFILL   (PE * PE mod 65521 * 2654435761 >> 17) mod 3 == 0

        LIT(3)  1, PASSES - 1, 0
PASS:   LDA     CELLS
        LDB     $A
        GRID    $B, 0, 1
        ADD     $R
        GRID    $B, 0, -1
        ADD     $R
        LDS     $A              ; the cell and the two beside it
        GRID    $S, 1, 0
        ADD     $R
        GRID    $S, -1, 0
        ADD     $R
        SUB     CELLS
        OR      CELLS
        IEQ     =3
        CLRA
        WHERE   I
        LDA     =1
        ENDWHERE
        STA     CELLS
        TXLTM(3) ,PASS
