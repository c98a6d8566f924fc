; The fast Fourier transform of N complex points, one to a PE, in log N butterfly steps.
;
; It replaces x, held in the rows RE and IM, by  X[k] = sum over j of x[j] * exp(-2 pi i j k / N).
;
; In each step, partners whose numbers differ in one bit exchange their values a and b. The lower
; keeps a + b; the upper keeps (a - b) * w, where w is a root of unity, its "twiddle factor". That
; splits a transform into two of half the length. The bit runs from the highest down, and leaves the
; results in bit-reversed order, which a last route corrects.
;
; The sample is a cosine of 3 cycles, so RE ends as N / 2 in PEs 3 and N - 3, and nearly 0 elsewhere.
;       illiac run programs/fft.asm --net hypercube/omega/illiac/ring

        INCLUDE "loop.inc"

        IF      NPE != 1 << LOGN | NPE < 2
        ERROR   "this FFT needs a number of PEs that is a power of two, from 2 up"
        ENDIF

RE:     FILL    cos(2 * PI * 3 * PE / NPE)
IM:     FILL    0

; A row of twiddle factors for each bit. The lower partners get an angle of 0, so their w is 1.
W_RE:   REPEAT  LOGN, bit
        FILL    cos(-PI * (PE >> bit & 1) * (PE mod (1 << bit)) / (1 << bit))
        ENDR
W_IM:   REPEAT  LOGN, bit
        FILL    sin(-PI * (PE >> bit & 1) * (PE mod (1 << bit)) / (1 << bit))
        ENDR

; RGA := a + b in the lower partner, and a - b in the upper, whose own value is b.
BUTTERFLY MACRO part
        LDA     part
        CUBE    $A, $I0
        WHERE   -I
        CHSA
        ENDWHERE
        ADRN    $R
        ENDM

        FOR_DOWN 0, LOGN - 1, 0, ORDER  ; the bit in which partners differ
STEP:   LDA     $PE
        SHAR    $I0
        AND     =1
        ILZ                             ; I := this PE is the lower partner
        BUTTERFLY RE
        LDS     $A
        BUTTERFLY IM
        LDB     $A

        MLRN    W_IM(0)                 ; multiply RGS + i RGB by w
        LDR     $A
        LDA     $S
        MLRN    W_RE(0)
        SBRN    $R
        STA     RE
        LDA     $S
        MLRN    W_IM(0)
        LDR     $A
        LDA     $B
        MLRN    W_RE(0)
        ADRN    $R
        STA     IM
        NEXT_DOWN 0, STEP

ORDER:  LDR     RE
        ROUTE   "reverse"
        STR     RE
        LDR     IM
        ROUTE   "reverse"
        STR     IM
        HALT
