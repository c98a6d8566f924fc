; Lab 3: Summing by recursive doubling. README.md has the task; README.zh.md 是中文说明。

X:      FILL    PE + 1                  ; sample data, whose sum is 2080; marking replaces it
TOTAL:  BLK     1

        LDA     X
        RTL     $A, 1
        ADRN    $R                      ; RGA covers two terms
        ; Go on until it covers all 64.
        STA     TOTAL
        HALT
