; Find the largest of N numbers by recursive doubling, and the first PE that holds it.
;
; The doubling of sum.asm works for any associative operation, so the standard macro REDUCE takes the
; operation as its argument. Finding the place needs no search: every PE compares its own number with
; the maximum, and the control unit asks which one said yes.

        INCLUDE "reduce.inc"

X:      FILL    (37 * PE + 11) mod 101

        LDA     X
        REDUCE  MAX                     ; now every RGA holds the maximum
        LDC(0)  $A
        IAE     X                       ; I := it is mine
        FIRST(1) I                      ; -1 if there is none, as when a number is NaN

        PRINT   "The maximum is", $C0
        IPRINT  "The first PE that holds it is", $C1
        HALT
