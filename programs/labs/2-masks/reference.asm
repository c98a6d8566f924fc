; Lab 2: Branching with masks. The reference solution.

X:      FILL    PE - 32                 ; sample data; marking replaces it
Y:      BLK     1

        LDA     X
        IAG     =0                      ; I := X > 0
        WHERE   I
        MLRN    $A
        ELSEWHERE
        MLRN    =-0.5
        ENDWHERE
        STA     Y
        HALT
