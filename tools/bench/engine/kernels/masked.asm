; Mandelbrot's iteration, in the PEs that have not escaped, while there are any.
COUNT:  BLK     1
X:      BLK     1
Y:      BLK     1
CX:     FILL    3.0 * (PE mod WIDTH) / WIDTH - 2
CY:     FILL    2.0 * (PE div WIDTH) / HEIGHT - 1

        LIT(3)  1, PASSES - 1, 0
PASS:   CLRA
        STA     COUNT
        STA     X
        STA     Y
        LIT(0)  1, 31, 0
STEP:   LDA     Y
        MLRN    Y
        LDB     $A
        LDA     X
        MLRN    X
        LDS     $A
        ADRN    $B
        IAL     =4.0
        NONE    I, DONE
        WHERE   I
        LDA     X
        ADRN    X
        MLRN    Y
        ADRN    CY
        STA     Y
        LDA     $S
        SBRN    $B
        ADRN    CX
        STA     X
        LDA     COUNT
        ADRN    =1
        STA     COUNT
        ENDWHERE
        TXLTM(0) ,STEP
DONE:   TXLTM(3) ,PASS
