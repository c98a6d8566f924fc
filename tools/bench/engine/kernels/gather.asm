; Each PE adds up words from partners that change at every pass.
SUMS:   BLK     1
FROM:   IFILL   PE * 7919 mod NPE
X:      FILL    PE mod 23 / 4

        LIT(3)  1, PASSES - 1, 0
PASS:   LDA     FROM
        MUL     =5
        ADD     =1
        AND     =NPE - 1
        STA     FROM
        LDS     $A
        LDB     X
        GET     $B
        LDA     SUMS
        ADRN    $R
        STA     SUMS
        TXLTM(3) ,PASS
