; Lab 8: The fast Fourier transform. The reference solution.

        NETWORK "hypercube"

RE:     FILL    cos(2 * PI * 5 * PE / NPE) ; sample data; marking replaces it
IM:     FILL    0

; Row b of each is for the stage that pairs PEs across bit b. SIGN is 1 in the lower partner and -1
; in the upper; W is 1 in the lower, and the twiddle factor in the upper.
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

PAIR    MACRO   part
        LDA     part
        CUBE    $A, $I0
        MLRN    SIGN(0)
        ADRN    $R
        STA     part
        ENDM

        LIT(0)  -1, 0, LOGN - 1         ; b counts down from 5 to 0
STAGE:  PAIR    RE
        PAIR    IM
        MLRN    W_IM(0)
        STA     SPARE                   ; IM * W_IM
        LDA     RE
        MLRN    W_IM(0)
        LDS     $A                      ; RE * W_IM
        LDA     RE
        MLRN    W_RE(0)
        SBRN    SPARE
        STA     RE
        LDA     IM
        MLRN    W_RE(0)
        ADRN    $S
        STA     IM
        TXGTM(0) ,STAGE

        LDR     RE
        ROUTE   "reverse"
        STR     RE
        LDR     IM
        ROUTE   "reverse"
        STR     IM
        HALT
