; Lab 1: Matrix addition. README.md has the task; README.zh.md 是中文说明。

A:      FILL    PE + 1                  ; sample data; marking replaces it
B:      FILL    10 * (PE div WIDTH)
C:      BLK     1

        LDA     A
        ; Add B here.
        STA     C
        HALT
