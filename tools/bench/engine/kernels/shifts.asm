; A new shift in every pass, which soon fills the store of route plans.
        LDB     $PE
        LIT(3)  1, PASSES - 1, 0
PASS:   RTL     $B, $I3
        ADD     $R
        TXLTM(3) ,PASS
