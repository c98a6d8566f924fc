X:      BLK   1
M:      SHARED 4
L:      ADD   1
        ADRN  0.5
        LDA   5(0)
        ADD   =1.5
        STA   =1
        LDA   L
        LDA   M
        LDA   X+70000
        LDA   "text"
        FETCH(0) *X, 0
        BCAST =1, 0
        LDC(0) $C1
        SHAL  X
        SLIT(0) 1 << 23
        LIT(0) 40000, 9000000, -9000000
        LIT(0) $I1
        LDL(0) $A
        STL(0) =1
        LDE   $D0
        WHERE 1
        WHERE $A > 0
        SETE  (I.AND.J).OR.E
        MASK  "102"
        MASK  5
        ROUTE shuffle
        ROUTE "(0 64)"
        PRINT -"text"
        LDA   =$A
        LDA   X(RGX)
        LDA   X($I0)
        LDA   $A(0)
        LDA   =2*$I0
        LDA   sin
