; The dot product of two vectors that are longer than the array.
;
; Each vector fills ROWS rows. First every PE works through its own terms, with no routing at all;
; only then are the N partial sums combined, by recursive doubling.
;
; A classic exercise takes 32 terms, with 4 time units to multiply, 2 to add and 1 for a hop. One
; processor needs 32 * 4 + 31 * 2 = 190. A ring of 8 needs 4 * 4 + 3 * 2 for the partial sums, and
; (1 + 2 + 4) + 3 * 2 to combine them, which makes 35 clocks:
;       illiac run programs/dot_product.asm --stats --cost all=0,mul=4,add=2,hop=1 --pes 1 -D ROWS=32
;       illiac run programs/dot_product.asm --stats --cost all=0,mul=4,add=2,hop=1 --net ring

        PES     8
        INCLUDE "loop.inc"
        INCLUDE "reduce.inc"

ROWS    EQU     4

        IF      ROWS < 1
        ERROR   "ROWS must be at least 1"
        ENDIF

X:      REPEAT  ROWS, row
        FILL    row * NPE + PE + 1      ; 1, 2, 3, ...
        ENDR
Y:      REPEAT  ROWS, row
        FILL    (row * NPE + PE) mod 3  ; 0, 1, 2, 0, 1, 2, ...
        ENDR

        LDA     X
        MLRN    Y
        FOR     1, 1, ROWS - 1, COMBINE
TERM:   LDS     $A                      ; the sum so far
        LDA     X(1)                    ; the row X plus the index of ACAR1
        MLRN    Y(1)
        ADRN    $S
        NEXT    1, TERM

COMBINE:
        REDUCE  ADRN
        LDC(0)  $A
        PRINT   "The dot product is", $C0
        HALT
