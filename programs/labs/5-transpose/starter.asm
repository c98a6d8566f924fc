; Lab 5: Transposing with shuffles. README.md has the task; README.zh.md 是中文说明。

        NETWORK "shuffle-exchange"

A:      FILL    10 * (PE div WIDTH) + PE mod WIDTH ; sample data; marking replaces it
T:      BLK     1

        LDR     A
        ; Route RGR until each element is in its place.
        STR     T
        HALT
