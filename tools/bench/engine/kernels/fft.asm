; A radix-2 FFT by decimation in frequency, a point in each PE. For stage s, row SIGN + s is -1 in
; the upper PE of each pair and 1 in the lower, and COSINE and SINE hold the twiddle factors.
RE:     BLK     1
IM:     BLK     1
INPUT:  FILL    PE * 29 mod 13 - 6

SIGN:   FILL    1 - 2 * (PE & 1)
        REPEAT  LOGN - 1, S
        FILL    1 - 2 * (PE >> (S + 1) & 1)
        ENDR
COSINE: FILL    1
        REPEAT  LOGN - 1, S
        FILL    cos(PI * (PE >> (S + 1) & 1) * (PE mod (2 << S)) / (2 << S))
        ENDR
SINE:   FILL    0
        REPEAT  LOGN - 1, S
        FILL    -sin(PI * (PE >> (S + 1) & 1) * (PE mod (2 << S)) / (2 << S))
        ENDR

        LIT(3)  1, PASSES - 1, 0
PASS:   LDA     INPUT
        STA     RE
        CLRA
        STA     IM
        LIT(0)  -1, 0, LOGN - 1
STAGE:  LDA     RE
        CUBE    $A, $I0
        MLRN    SIGN(0)
        ADRN    $R
        LDS     $A              ; the real part of the butterfly
        LDA     IM
        CUBE    $A, $I0
        MLRN    SIGN(0)
        ADRN    $R
        LDB     $A              ; the imaginary part
        MLRN    SINE(0)
        LDR     $A
        LDA     $S
        MLRN    COSINE(0)
        SBRN    $R
        STA     RE
        LDA     $S
        MLRN    SINE(0)
        LDR     $A
        LDA     $B
        MLRN    COSINE(0)
        ADRN    $R
        STA     IM
        TXGTM(0) ,STAGE
        TXLTM(3) ,PASS
