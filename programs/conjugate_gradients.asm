; Solve Poisson's equation on a plate of any size, by conjugate gradients.
;
; B is the heat put in at each point, and X the temperature, which is 0 outside the plate. The
; equations are L X = B, where L X is 4 times a point minus its four neighbours. L is never stored.
; Each iteration applies it once, which needs only neighbours, and takes two dot products, which need
; the whole array. It converges in far fewer iterations than the relaxation of laplace.asm.
;
; Try:  illiac run programs/conjugate_gradients.asm --load B=programs/data/a.csv --pes 16 --dump X

        MEMORY  65536
        INCLUDE "matrix.inc"
        INCLUDE "reduce.inc"

TOLERANCE EQU   1e-10                   ; of the residual's length, relative to B's

B:      MATRIX
X:      MATRIX  nrows(B), ncols(B)
R:      MATRIX  nrows(B), ncols(B)      ; the residual, B - L X
P:      MATRIX  nrows(B), ncols(B)      ; the direction of the search
Q:      MATRIX  nrows(B), ncols(B)      ; L P
RR:     BLK     1                       ; R . R; these three are the same in every PE
GOAL:   BLK     1
STEP:   BLK     1

; Runs `term` on every element, and leaves the sum of its results in every RGA.
SUM_OF  MACRO   term
        LDS     =0.0
        FOR_MATRIX 0, B
@again: WHERE_ELEMENTS 0, B
        term
        ADRN    $S
        LDS     $A
        ENDWHERE
        NEXT    0, @again
        LDA     $S
        REDUCE  ADRN
        ENDM

START   MACRO                           ; X := 0; R := P := B; gives R * R
        CLRA
        STA     X(0)
        LDA     B(0)
        STA     R(0)
        STA     P(0)
        MLRN    $A
        ENDM

APPLY_L MACRO                           ; Q := L P; gives P * Q
        LDA     P(0)
        MLRN    =4
        REPEAT  2, k
        NEIGHBOUR 0, P, 2 * k - 1, 0
        SBRN    $R
        NEIGHBOUR 0, P, 0, 2 * k - 1
        SBRN    $R
        ENDR
        STA     Q(0)
        MLRN    P(0)
        ENDM

ADVANCE MACRO                           ; X := X + STEP P; R := R - STEP Q; gives R * R
        LDA     P(0)
        MLRN    STEP
        ADRN    X(0)
        STA     X(0)
        LDA     Q(0)
        MLRN    STEP
        CHSA
        ADRN    R(0)
        STA     R(0)
        MLRN    $A
        ENDM

TURN    MACRO                           ; P := R + STEP P
        LDA     P(0)
        MLRN    STEP
        ADRN    R(0)
        STA     P(0)
        ENDM

        SUM_OF  START
        STA     RR
        MLRN    =TOLERANCE * TOLERANCE
        STA     GOAL

ITERATE: LDA    RR
        IAG     GOAL
        NONE    I, DONE
        ALIT(1) 1
        SUM_OF  APPLY_L
        LDB     $A
        LDA     RR
        DVRN    $B
        STA     STEP                    ; R . R / P . Q
        SUM_OF  ADVANCE
        LDB     $A
        DVRN    RR
        STA     STEP                    ; the new R . R / the old
        STB     RR
        EACH_ELEMENT 0, B, TURN
        JUMP    ITERATE

DONE:   IPRINT  "The number of iterations was", $I1
        HALT
