; Lab 3: the same sum on one PE, as the baseline for measuring speed-up.

        PES     1

X:      REPEAT  64, i                   ; one PE holds all the values, in 64 rows
        FILL    i + 1
        ENDR
TOTAL:  BLK     1

        LDA     X
        LIT(0)  1, 63, 1
NEXT:   ADRN    X(0)
        TXLTM(0) ,NEXT
        STA     TOTAL
        HALT
