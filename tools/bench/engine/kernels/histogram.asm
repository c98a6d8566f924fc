; Each PE draws numbers and counts them in eight bins of its own, through RGX.
BINS:   IBLK    8
SEED:   IFILL   PE * 2654435761

        LIT(3)  1, PASSES - 1, 0
PASS:   LDA     SEED
        MUL     =6364136223846793005
        ADD     =1442695040888963407
        STA     SEED
        SHAR    61
        LDX     $A
        LDA     *BINS
        ADD     =1
        STA     *BINS
        TXLTM(3) ,PASS
