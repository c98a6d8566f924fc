; Lab 2: Branching with masks. README.md has the task; README.zh.md 是中文说明。

X:      FILL    PE - 32                 ; sample data; marking replaces it
Y:      BLK     1

        LDA     X
        ; Square the positive values only, and multiply the others by -0.5.
        MLRN    $A
        STA     Y
        HALT
