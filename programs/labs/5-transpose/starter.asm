; Lab 5: Turning a matrix with shuffles and exchanges. README.md has the task; README.zh.md 是中文说明。

        NETWORK "shuffle-exchange"

A:      FILL    10 * (PE div WIDTH) + PE mod WIDTH ; sample data; marking replaces it
K:      IFILL   7
T:      BLK     1

        FETCH(0) K, 0                   ; ACAR0 := K
        LDR     A
        ; Route RGR until each element is in its place.
        STR     T
        HALT
