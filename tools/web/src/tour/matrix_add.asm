; Add two 8 x 8 matrices on 64 processing elements.
; Each PE holds one element of A, of B and of C.

A:      BLK     1       ; a row: one word in every PE
B:      BLK     1
C:      BLK     1

        LDA     A       ; every PE loads its A,
        ADRN    B       ; adds its B,
        STA     C       ; and stores the sum in its C
        HALT
