; The reference of every lab that the fuzzer makes up.
X:      FILL    PE
Y:      IBLK    2
Z:      BLK     1
M:      SHARED  NPE

        LDA     X
        RTL     $A, 1
        ADRN    $R
        STA     Z
        STV     M, 1
