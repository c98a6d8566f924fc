ALPHA:  BLK   1
        ADNR  ALPHA
        MOV   ALPHA
        FROBNICATE 1
        LDA
ALPHA
Y       DATA  1, 2
        LDA   Y
K = 4
        REDUCE ADRN
        LATE
LATE    MACRO
        ENDM
        LDA   ALPHA, ALPHA
        LDA   ,ALPHA
        LIT   5
        LIT(0) 1, 2
        RTL(0) 1
        CLC(4)
        RTL   5, 1
        RTL   A, 1
        JUMP  NOWHERE
        JUMP  @here
        JUMP  ALPHA
LAST:   JUMP  LAST+9
        LDA   ALPHO
        LDA   UNKNOWN
        WHERE K9
ALPHA:  NOP
