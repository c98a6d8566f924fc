; Mostly the control unit: it draws xorshift numbers, and has the array add one in four of them.
SUMS:   IFILL   PE

        LIT(0)  88172645463325252
        LIT(3)  1, PASSES - 1, 0
PASS:   LDL(1)  $C0
        CSHL(1) 13
        CEXOR(0) $C1
        LDL(1)  $C0
        CSHR(1) 7
        CEXOR(0) $C1
        LDL(1)  $C0
        CSHL(1) 17
        CEXOR(0) $C1
        LDL(1)  $C0
        CAND(1) =3
        ZERF(1) ,NEXT
        LDA     SUMS
        ADD     $C0
        STA     SUMS
NEXT:   TXLTM(3) ,PASS
