; The source of version1.img, which every release must load. It has every kind of record and operand.
        PES   4
K       EQU   3
A:      DATA  1.5, -2, 1e300, -0.0, 5
N:      IFILL PE*K - 1
        DATA  7, 8
EMPTY:  BLK   0
结果:   IBLK  2
M:      ISHARED 8
        SHARED 2
TWICE   MACRO op, x
        op    x
        op    x
        ENDM
L3:     HALT
START:
AGAIN:  LIT(0) 1, 1, 0
        LIT(1) 0xC000000000000000
        LIT(2) -2.0
@loop:  LDA   N-1(0)
        TXLTM(0) ,@loop
        TWICE ADD, $PE
        STL(1) $D2(0)
        LDE   $C1
        MUL   =2(0)
        MASK  -"1X1"
        ING   $I0
        WHERE I.OR.-J
        ROUTE $A, "shuffle"
        ENDWHERE
        ENABLE
        STR   #结果
        STV   M, 2
        LDX   =1
        LDA   *[1]
        STA   结果+1
        LDA   A
        MLRN  =2
        BCAST $A, 1
        ASSERT E, "all"
        PRINT "a\t\"b\"", $A
        JUMP  L3
        END   START
