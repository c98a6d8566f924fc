X:      FILL  PE + 0.5
        LDA   X
        RTL   1
        SLIM(0) 7
@1:     TXLTM(0) ,@1
        LIT(1) 0, 7, 1
@2:     TXLFM(1) ,@3
@3:     LIT(1) 0, 7, 1
@4:     ALIT(1) 2
        TXLTM(1) ,@4
        LIT(1) 1, 7, 0
        SLIT(1) 3
@5:     TXLTM(1) ,@5
        LDC(2) $A
        CADD(2) =1
        LIT(3) =2.5
        STL(3) $D9
        GRTRT(1) $D9, @5
