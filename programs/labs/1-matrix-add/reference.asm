; Lab 1: Matrix addition. The reference solution.

A:      FILL    PE + 1                  ; sample data; marking replaces it
B:      FILL    10 * (PE div WIDTH)
C:      BLK     1

        LDA     A
        ADRN    B
        STA     C
        HALT
