; Lab 4: Prefix sums. README.md has the task; README.zh.md 是中文说明。

X:      IFILL   PE + 1                  ; sample data; marking replaces it
SUMS:   IBLK    1

        LDA     X
        REPEAT  LOGN, k
        RTL     $A, 1 << k
        ; Some PEs must not add what they have received. Which?
        ADD     $R
        ENDR
        STA     SUMS
        HALT
