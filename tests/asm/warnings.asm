        PES   16
F:      BLK   1
N:      IBLK  1
ONE:    DATA  1
        ADD   F
        JUMP  @1
@1:     ADRN  N
        MLRN  $PE
        LDA   =1
        DVRN  F
        LDA   $PE
        STA   F
        CHSA
        LDA   F
        STA   N
        IEQ   =2
        ILE   F
        LDX   F
        LDA   #5
        LIT(0) 1, 7, 0
        LDA   $C0
        CADD(0) =1 << 24
        SETC(1) I
        LEADO(1)
        PRINT $C1
        LDA   F; ADRN F; STA F;
        WHERE I
        END
        NOP
