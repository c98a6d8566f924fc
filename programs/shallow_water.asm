; Ripples from a drop in a square tank: the linear shallow-water equations, one cell to a PE.
;
; H is the height of the water in a cell, U the flow through its east side and V through its south
; side. In each time step, a slope speeds up the flow, and the flows then change the heights:
;       U := U + C * (H - H to the east)         V := V + C * (H - H to the south)
;       H := H + C * (U to the west - U + V to the north - V)
; Nothing flows through the east and south walls. The grid wraps round, so these are the west and north
; walls as well. What leaves one cell enters another, so the sum of H stays the same.
;
; Watch it:     illiac view programs/shallow_water.asm --show H --speed 1000 --pes 16384 -D STEPS=2000

        PES     1024
        INCLUDE "loop.inc"

STEPS   EQU     30
C       EQU     0.5                     ; cells that a wave crosses in a step; unstable above 0.707

DROP    MACRO   x, y                    ; x and y are distances from its middle, in tank widths
H:      FILL    exp(-200 * (x * x + y * y))
        ENDM
        DROP    (PE mod WIDTH + 0.5) / WIDTH - 0.4, (PE div WIDTH + 0.5) / HEIGHT - 0.3
U:      FILL    0
V:      FILL    0
COLUMN: IFILL   PE mod WIDTH

; Speeds up the flow towards the neighbour that lies `down` and `right` of here, unless at a wall.
PUSH    MACRO   flow, down, right, open
        LDA     H
        GRID    $A, -down, -right
        SBRN    $R
        MLRN    =C
        ADRN    flow
        WHERE   open
        STA     flow
        ENDWHERE
        ENDM

        LDA     COLUMN
        INL     =WIDTH - 1              ; I: the east side is open
        LDA     $PE
        JNL     =NPE - WIDTH            ; J: the south side is open

        FOR     0, 1, STEPS, DONE
STEP:   PUSH    U, 0, 1, I
        PUSH    V, 1, 0, J
        LDR     U
        GRID    0, 1                    ; what flows in from the west
        LDA     $R
        SBRN    U
        LDR     V
        GRID    1, 0                    ; and from the north
        ADRN    $R
        SBRN    V
        MLRN    =C
        ADRN    H
        STA     H
        NEXT    0, STEP
DONE:   HALT
