; Sort N numbers by Batcher's bitonic method, in log N (log N + 1) / 2 steps.
;
; A rising run followed by a falling one is called bitonic. Compare each number in its first half with
; the one half the length further on, and put the smaller first: now both halves are bitonic, and all
; of the first is below all of the second. Repeat on the halves, and the whole is sorted.
;
; Stage s merges runs of 2^(s+1) in this way, rising and falling in turn, so that each two make a
; bitonic run for the next stage. Partners always differ in one bit, so this suits a hypercube:
;       illiac run programs/bitonic_sort.asm --net hypercube/illiac/ring

        INCLUDE "loop.inc"

        IF      NPE != 1 << LOGN
        ERROR   "bitonic sort needs a number of PEs that is a power of two; odd_even_sort.asm takes any"
        ENDIF

X:      FILL    (37 * PE + 11) mod 101

        FOR     0, 0, LOGN - 1, DONE    ; the stage s
STAGE:  LDA     $PE
        SHAR    1(0)
        LDB     $A                      ; the lowest bit of RGB: this PE's run is to fall

        FOR_DOWN 1, $I0, 0, MERGED      ; the bit in which partners differ
STEP:   LDA     $PE
        SHAR    $I1                     ; the lowest bit of RGA: this PE is the upper partner
        EOR     $B
        AND     =1
        ILZ                             ; I := lower in a rising run, or upper in a falling one
        LDA     X
        CUBE    $A, $I1
        WHERE   I
        MIN     $R
        ELSEWHERE
        MAX     $R
        ENDWHERE
        STA     X
        NEXT_DOWN 1, STEP
MERGED: NEXT    0, STAGE
DONE:   HALT
