; Lab 3: Summing by recursive doubling. The reference solution.

X:      FILL    PE + 1                  ; sample data, whose sum is 2080; marking replaces it
TOTAL:  BLK     1

        LDA     X
        REPEAT  LOGN, k
        RTL     $A, 1 << k
        ADRN    $R                      ; RGA covers 2, 4, 8, ... terms
        ENDR
        STA     TOTAL
        HALT
