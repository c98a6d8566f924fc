; Lab 7: Sorting records by odd-even transposition. README.md has the task; README.zh.md 是中文说明。

KEY:    IFILL   37 * PE mod 16          ; sample data; marking replaces it
TAG:    IFILL   PE

        LDA     $PE
        AND     =1
        ILZ
        SETG    I                       ; G := the PE's number is even
        LDA     KEY
        LDS     TAG
        LIT(0)  1, NPE / 2, 1
ROUND:  NOP                             ; Order the pairs (0, 1), (2, 3), ... here,
        NOP                             ; and then (1, 2), (3, 4), ...
        TXLTM(0) ,ROUND
        STA     KEY
        STS     TAG
        HALT
