; Heat spreads over a plate from a hot disc and a hot bar, one cell to a PE.
;
; In each time step a cell moves towards the mean of its four neighbours:
;       T := T + RATE * (north + south + west + east - 4 T)
; The border keeps its temperature, because its PEs are disabled. They still pass their values on.
;
; Watch it:             illiac view programs/heat.asm --show T --speed 300 --pes 16384 -D STEPS=2000
; See it go unstable:   illiac view programs/heat.asm --show T --speed 100 -D RATE=0.3

        PES     1024
        INCLUDE "grid.inc"
        INCLUDE "loop.inc"

STEPS   EQU     40
RATE    EQU     0.2                     ; above 0.25, each step overshoots more than the last

        IF      WIDTH < 3 | HEIGHT < 3
        ERROR   "the plate needs a grid of at least 3 x 3 PEs"
        ENDIF

; A picture drawn with comparisons, which give 1 or 0. x and y run from 0 to 1 over the plate.
PLATE   MACRO   x, y
T:      FILL    100 * ((x - 0.3) * (x - 0.3) + (y - 0.35) * (y - 0.35) < 0.03) + 60 * (abs(x - 0.7) < 0.08) * (abs(y - 0.6) < 0.25)
        ENDM
        PLATE   (PE mod WIDTH + 0.5) / WIDTH, (PE div WIDTH + 0.5) / HEIGHT

INSIDE: IFILL   PE mod WIDTH > 0 & PE mod WIDTH < WIDTH - 1 & PE >= WIDTH & PE < NPE - WIDTH

        LDA     INSIDE
        IEQ     =1                      ; I := this PE is not on the border
        LDA     T
        WHERE   I
        FOR     0, 1, STEPS, DONE
STEP:   MLRN    =1 - 4 * RATE
        LDS     $A                      ; the share of its heat that the cell keeps
        LDA     T
        NEIGHBOURS ADRN
        MLRN    =RATE                   ; the share that flows in
        ADRN    $S
        STA     T
        NEXT    0, STEP
DONE:   ENDWHERE
        HALT
