; An 11 × 11 convolution by GRID, which needs 121 route plans.
X:      FILL    PE mod 17
Y:      BLK     1

        LDB     X
        LIT(3)  1, PASSES - 1, 0
PASS:   CLRA
        LIT(0)  1, 5, -5
DOWN:   LIT(1)  1, 5, -5
RIGHT:  GRID    $B, $I0, $I1
        ADRN    $R
        TXLTM(1) ,RIGHT
        TXLTM(0) ,DOWN
        STA     Y
        TXLTM(3) ,PASS
