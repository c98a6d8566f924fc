; Lab 7: Odd-even transposition sort. The reference solution.

X:      FILL    37 * PE mod NPE         ; sample data; marking replaces it
SORTED: BLK     1

; Each lower partner keeps the smaller of the two values, and each upper one the greater.
COMPARE MACRO   lower, upper, first, last
        LDB     $A
        RTL     $B, -1
        ENABLE  first, last
        WHERE   lower
        MIN     $R
        ENDWHERE
        RTL     $B, 1
        WHERE   upper
        MAX     $R
        ENDWHERE
        ENDM

        LDA     $PE
        AND     =1
        ILZ                             ; I := the PE's number is even
        LDA     X
        LIT(0)  1, NPE / 2, 1
ROUND:  COMPARE I, -I, 0, NPE - 1
        COMPARE -I, I, 1, NPE - 2       ; the PEs at the ends have no partner
        TXLTM(0) ,ROUND
        ENABLE
        STA     SORTED
        HALT
