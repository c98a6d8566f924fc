; Batcher's bitonic sort, a key in each PE.
SORTED: BLK     1
KEYS:   FILL    PE * 7919 mod 65521

        LIT(3)  1, PASSES - 1, 0
PASS:   LDA     KEYS
        REPEAT  LOGN, STAGE
        LDB     $A
        LDA     $PE
        SHAL    62 - STAGE
        JSN                     ; J: this half runs downwards
        LDA     $B
        REPEAT  STAGE + 1, STEP
        LDB     $A
        LDA     $PE
        SHAL    63 - (STAGE - STEP)
        ISN                     ; I: the upper PE of its pair
        SETG    I.AND.-J
        SETH    J.AND.-I
        LDA     $B
        CUBE    $A, STAGE - STEP
        WHERE   G.OR.H
        MAX     $R
        ELSEWHERE
        MIN     $R
        ENDWHERE
        ENDR
        ENDR
        STA     SORTED
        TXLTM(3) ,PASS
