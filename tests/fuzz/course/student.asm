; By its inputs, this is right, is shifted, faults or never ends.
Z:      BLK     1
Y:      IBLK    2
X:      FILL    PE
M:      SHARED  NPE

SPIN:   LDA     Y
        ISN
        ANY     I, SPIN
        LDX     Y
        LDB     *Y
        LDA     X
        RTL     $A, -1
        ADRN    $R
        STA     Z
        STV     M, 1
