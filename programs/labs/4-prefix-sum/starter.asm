; Lab 4: Prefix sums in segments. README.md has the task; README.zh.md 是中文说明。

X:      IFILL   1                       ; sample data; marking replaces it
HEAD:   IFILL   PE mod 10 == 0
SUMS:   IBLK    1

        LDA     X
        LDX     HEAD                    ; RGX is 1 once the sum reaches back to a head
        REPEAT  LOGN, k
        RTL     $A, 1 << k
        ; Some PEs must not add what they have received. Which?
        ADD     $R
        ; And how does a PE learn that its sum now reaches back to a head?
        ENDR
        STA     SUMS
        HALT
