; Transpose a matrix, one element to a PE, by perfect shuffles.
;
; The bits of a PE's number are those of its row followed by those of its column. Transposing swaps
; the two groups. A perfect shuffle rotates the bits one place left, so as many shuffles as there are
; row bits do it. On 64 PEs:
;
;       r2 r1 r0 c2 c1 c0  ->  r1 r0 c2 c1 c0 r2  ->  r0 c2 c1 c0 r2 r1  ->  c2 c1 c0 r2 r1 r0
;
; A has HEIGHT rows of WIDTH, so T has WIDTH rows of HEIGHT. A shuffle is one step on the network that
; is made for it, and many on a grid:
;       illiac run programs/transpose_shuffle.asm --net shuffle-exchange/illiac

        IF      NPE != 1 << LOGN
        ERROR   "shuffles need a number of PEs that is a power of two"
        ENDIF

A:      FILL    10 * (PE div WIDTH) + PE mod WIDTH
T:      BLK     1

        LDR     A
        REPEAT  LOGN, bit
        IF      1 << bit < HEIGHT
        ROUTE   "shuffle"
        ENDIF
        ENDR
        STR     T
        HALT
