; Lab 7: Sorting records by odd-even transposition. The reference solution.

KEY:    IFILL   37 * PE mod 16          ; sample data; marking replaces it
TAG:    IFILL   PE

; Takes r from the right neighbour where I is set, and from the left one where J is.
TAKE    MACRO   load
        WHERE   I
        load    $B
        ENDWHERE
        WHERE   J
        load    $R
        ENDWHERE
        ENDM

PHASE   MACRO   lower, upper, first, last
        RTL     $A, -1
        LDB     $R                      ; the key on the right
        RTL     $A, 1                   ; the key on the left
        ING     $B
        JNL     $R
        SETI    I.AND.lower
        SETJ    J.AND.upper
        ENABLE  first, last
        TAKE    LDA
        RTL     $S, -1
        LDB     $R
        RTL     $S, 1
        TAKE    LDS
        ENABLE
        ENDM

        LDA     $PE
        AND     =1
        ILZ
        SETG    I                       ; G := the PE's number is even
        LDA     KEY
        LDS     TAG
        LIT(0)  1, NPE / 2, 1
ROUND:  PHASE   G, -G, 0, NPE - 1
        PHASE   -G, G, 1, NPE - 2       ; the PEs at the ends have no partner
        TXLTM(0) ,ROUND
        STA     KEY
        STS     TAG
        HALT
