; Lab 5: Transposing with shuffles. The reference solution.

        NETWORK "shuffle-exchange"

A:      FILL    10 * (PE div WIDTH) + PE mod WIDTH ; sample data; marking replaces it
T:      BLK     1

        LDR     A
        REPEAT  LOGN / 2                ; each shuffle rotates the PE number by one bit
        ROUTE   "shuffle"
        ENDR
        STR     T
        HALT
