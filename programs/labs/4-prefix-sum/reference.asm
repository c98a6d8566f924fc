; Lab 4: Prefix sums. The reference solution.

X:      IFILL   PE + 1                  ; sample data; marking replaces it
SUMS:   IBLK    1

        LDA     X
        REPEAT  LOGN, k
        RTL     $A, 1 << k
        ENABLE  1 << k, NPE - 1         ; the PEs below these are finished
        ADD     $R
        ENDR
        ENABLE
        STA     SUMS
        HALT
