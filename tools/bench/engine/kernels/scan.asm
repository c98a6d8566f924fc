; Prefix sums by recursive doubling.
SUMS:   BLK     1
X:      FILL    PE * 13 mod 17 / 8

        LIT(3)  1, PASSES - 1, 0
PASS:   LDA     X
        LIT(0)  1
DOUBLE: RTL     $A, $I0
        ENABLE  $I0, NPE - 1
        ADRN    $R
        CSHL(0) 1
        LESST(0) =NPE, DOUBLE
        ENABLE
        STA     SUMS
        TXLTM(3) ,PASS
