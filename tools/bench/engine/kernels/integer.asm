; Lehmer's generator, and a hash of its numbers.
HASH:   IBLK    1
SEED:   IFILL   PE + 1

        LIT(3)  1, PASSES - 1, 0
PASS:   LDA     SEED
        MUL     =48271
        MOD     =2147483647
        STA     SEED
        EOR     HASH
        MUL     =1099511628211
        LDB     $A
        SHAR    29
        EOR     $B
        STA     HASH
        TXLTM(3) ,PASS
