X:      BLK   1
        LDA   =NPE % 3
        LDA   X // comment
        LDA   X # comment
        LDA   X /* comment */
        LDA   =2^3
        IF    1 && 2
        ENDIF
        IF    NPE = 4
        ENDIF
        LDA   =(1+2
        LDA   =1+
        LDA   X X
        LDA   X[1]
        LDA   =max(1, 2)
        LDA   X)
        =5
        LIT (0) 1, 7, 0
        MASK  1X0
        WHERE I AND J
        INCLUDE reduce.inc
        PRINT "open
        PRINT 'single'
        LDA   =2³
        LDA   =12abc
        LDA   =0x
        LDA   =0x10000000000000000
        LDA   =1e999
        LDA   $C4
        LDA   $Q
RGA:    NOP
div     EQU   2
	ADRN　矩阵，，1　；a tab and wide characters
        LDA   
1.      NOP
(2)     NOP
