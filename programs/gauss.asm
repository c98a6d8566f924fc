; Solve N linear equations on N + 1 PEs by Gaussian elimination with partial pivoting.
;
; Each equation is a row of memory: PE j holds the coefficient of unknown j, and the last PE holds the
; right-hand side. So taking a multiple of one equation from another is one step, however long they
; are. The unknowns end up in X, with a -1 after them.
;
; Three equations of your own need four PEs:
;       illiac run programs/gauss.asm --pes 4 --load A=programs/data/equations.csv

        PES     8
        INCLUDE "loop.inc"
        INCLUDE "reduce.inc"

N       EQU     NPE - 1
TINY    EQU     1e-12                   ; a pivot no larger than this counts as zero

        IF      NPE < 2 | NPE > 1024
        ERROR   "n equations need n + 1 PEs, from 2 to 1024"
        ENDIF

A:      REPEAT  N, i                    ; sample equations, whose solution is 1, 2, 3, ...
        FILL    (PE < N) + N * (i + PE == N - 1) + (PE == N) * N * ((N + 1) / 2 + N - i)
        ENDR
X:      FILL    0 - (PE == N)

; ---- Elimination: clear each column k below the diagonal ----

        LIT(0)  1, N - 1, 0             ; k
COLUMN: LDS     =0
        LIT(1)  1, N - 1, 0
        SLIT(1) $I0
SEARCH: LDA     A(1)                    ; every PE looks for its largest entry from row k down,
        SAP
        IAG     $S
        WHERE   I
        LDS     $A                      ; keeping its size in RGS
        LDX     $I1                     ; and its row in RGX
        ENDWHERE
        TXLTM(1) SEARCH

        BCAST   $S, $I0                 ; but only what PE k found matters
        IAG     =TINY
        ASSERT  I, "the equations have no single solution"
        BCAST   $X, $I0
        LDX     $A

        LDB     *A                      ; the pivot's row changes places with row k
        LDA     A(0)
        STA     *A
        BCAST   $B, $I0
        SWAP
        DVRN    $B                      ; and is scaled to make the pivot 1
        STA     A(0)

        FOR     1, 1(0), N - 1, CLEARED
BELOW:  BCAST   A(1), $I0               ; row i := row i - A[i,k] * row k
        MLRN    A(0)
        CHSA
        ADRN    A(1)
        STA     A(1)
        NEXT    1, BELOW
CLEARED:
        TXLTM(0) COLUMN

; ---- Back substitution: from the last equation up, each gives one more unknown ----

        FOR_DOWN 0, N - 1, 0, DONE
SOLVE:  LDA     A(0)
        MLRN    X                       ; unknowns not yet found are 0; the -1 takes the right side
        REDUCE  ADRN
        CHSA
        ENABLE  $I0, $I0
        STA     X
        ENABLE
        NEXT_DOWN 0, SOLVE
DONE:   HALT
