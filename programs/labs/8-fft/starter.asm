; Lab 8: The fast Fourier transform. README.md has the task; README.zh.md 是中文说明。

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

        LIT(0)  -1, 0, LOGN - 1         ; b counts down from 5 to 0
STAGE:  NOP                             ; Combine each value with its partner's here,
        NOP                             ; and multiply the result by W.
        TXGTM(0) ,STAGE

        ; Put the results in order.
        HALT
