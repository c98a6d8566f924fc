; Lab 8: The inverse fast Fourier transform. README.md has the task; README.zh.md 是中文说明。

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

        LIT(0)  1, LOGN - 1, 0          ; b counts up from 0
STAGE:  NOP                             ; Undo the forward transform's stage b here.
        TXLTM(0) ,STAGE
        HALT
