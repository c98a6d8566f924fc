; Lab 4: Prefix sums in segments. The reference solution.

X:      IFILL   1                       ; sample data; marking replaces it
HEAD:   IFILL   PE mod 10 == 0
SUMS:   IBLK    1

        LDA     X
        LDX     HEAD                    ; RGX is 1 once the sum reaches back to a head
        REPEAT  LOGN, k
        RTL     $A, 1 << k
        ENABLE  1 << k, NPE - 1         ; the PEs below these are finished
        IXE     =0
        WHERE   I
        ADD     $R
        RTL     $X, 1 << k
        LDX     $R
        ENDWHERE
        ENDR
        ENABLE
        STA     SUMS
        HALT
