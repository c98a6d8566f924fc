; Lab 8: The inverse fast Fourier transform. The reference solution.

        NETWORK "hypercube"

RE:     FILL    NPE * (PE == NPE / 2)   ; sample data: X[1] = N; marking replaces it
IM:     FILL    0

; Row b of each is for the stage that pairs PEs across bit b. SIGN is 1 in the lower partner and -1
; in the upper; W is 1 in the lower, and the forward transform's twiddle factor in the upper.
SIGN:   REPEAT  LOGN, b
        FILL    1 - 2 * (PE >> b & 1)
        ENDR
W_RE:   REPEAT  LOGN, b
        FILL    cos(PI * (PE >> b & 1) * (PE mod (1 << b)) / (1 << b))
        ENDR
W_IM:   REPEAT  LOGN, b
        FILL    -sin(PI * (PE >> b & 1) * (PE mod (1 << b)) / (1 << b))
        ENDR

SPARE:  BLK     1

; RGA holds this PE's part. Halving it in each stage divides by N in all.
PAIR    MACRO   part
        MLRN    =0.5
        CUBE    $A, $I0
        MLRN    SIGN(0)
        ADRN    $R
        STA     part
        ENDM

        LIT(0)  1, LOGN - 1, 0          ; b counts up from 0
STAGE:  LDA     IM
        MLRN    W_IM(0)
        LDS     $A                      ; IM * W_IM
        LDA     RE
        MLRN    W_IM(0)
        STA     SPARE                   ; RE * W_IM
        LDA     RE
        MLRN    W_RE(0)
        ADRN    $S
        PAIR    RE
        LDA     IM
        MLRN    W_RE(0)
        SBRN    SPARE
        PAIR    IM
        TXLTM(0) ,STAGE
        HALT
