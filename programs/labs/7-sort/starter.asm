; Lab 7: Odd-even transposition sort. README.md has the task; README.zh.md 是中文说明。

X:      FILL    37 * PE mod NPE         ; sample data; marking replaces it
SORTED: BLK     1

        LDA     $PE
        AND     =1
        ILZ                             ; I := the PE's number is even
        LDA     X
        LIT(0)  1, NPE / 2, 1
ROUND:  NOP                             ; Order the pairs (0, 1), (2, 3), ... here,
        NOP                             ; and then (1, 2), (3, 4), ...
        TXLTM(0) ,ROUND
        ENABLE
        STA     SORTED
        HALT
