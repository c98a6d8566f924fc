; Multiply two n x n matrices on n x n PEs by Cannon's method, routing only between neighbours.
;
; The PE in row i and column j computes C[i,j], so it needs each pair A[i,k] and B[k,j] in turn.
; First row i of A is rotated i places left, and column j of B is rotated j places up. That leaves every
; PE with a matching pair, k = i + j. Moving all of A one place left and all of B one place up brings
; the next pair, and after n such steps every PE has seen them all.
;
; The moves wrap round, so a torus is the natural network. Compare:
;       illiac run programs/cannon.asm --net torus/illiac/mesh/hypercube

        INCLUDE "loop.inc"

        IF      WIDTH != HEIGHT
        ERROR   "Cannon's method needs a square grid: 1, 4, 9, 16, ... PEs"
        ENDIF

A:      FILL    PE div WIDTH + PE mod WIDTH
B:      FILL    PE div WIDTH - PE mod WIDTH
C:      FILL    0
ROW:    IFILL   PE div WIDTH
COLUMN: IFILL   PE mod WIDTH

; Moves RGA as many times as the row `times` says. All PEs route by the same distance, so those that
; have gone far enough ignore what arrives.
SKEW    MACRO   times, down, right
        LDX     times
        FOR     0, 0, WIDTH - 2, @done
@again: GRID    $A, down, right
        IXG     $I0                     ; I := this PE still has moves to make
        WHERE   I
        LDA     $R
        ENDWHERE
        NEXT    0, @again
@done:
        ENDM

        LDA     A
        SKEW    ROW, 0, -1
        LDS     $A                      ; A travels in RGS
        LDA     B
        SKEW    COLUMN, -1, 0
        LDB     $A                      ; and B in RGB

        LIT(0)  1, WIDTH, 1
STEP:   LDA     $S
        MLRN    $B
        ADRN    C
        STA     C
        TXLFM(0) DONE                   ; after the last product nothing need move
        GRID    $S, 0, -1
        LDS     $R
        GRID    $B, -1, 0
        LDB     $R
        JUMP    STEP
DONE:   HALT
