; Sum one number from each PE by recursive doubling, in log N steps.
;
; In each step a PE adds the partial sum of the PE that lies 1, 2, 4, ... further on, so that its own
; partial sum covers twice as many numbers. On 8 PEs:
;
;       PE            0     1     2     3     4     5     6     7
;       at first      0     1     2     3     4     5     6     7
;       distance 1    0-1   1-2   2-3   3-4   4-5   5-6   6-7   7
;       distance 2    0-3   1-4   2-5   3-6   4-7   5-7   6-7   7
;       distance 4    0-7   1-7   2-7   3-7   4-7   5-7   6-7   7
;
; The additions take log N steps on any network, but the routes do not. With -D CUBES=1 the PEs are
; paired along the dimensions of a cube instead, which suits other networks. Compare route_steps:
;       illiac run programs/sum.asm --net ring/illiac/hypercube
;       illiac run programs/sum.asm --net ring/illiac/hypercube -D CUBES=1

CUBES   EQU     0

        IF      CUBES != 0 & NPE != 1 << LOGN
        ERROR   "with CUBES=1 the number of PEs must be a power of two"
        ENDIF

X:      FILL    PE + 1

        LDA     X
        REPEAT  LOGN, k                 ; the assembler writes these lines out for k = 0, 1, ...
        IF      CUBES
        CUBE    $A, k                   ; swap with the PE whose number differs in bit k
        ELSE
        RTL     $A, -(1 << k)           ; what is routed always arrives in RGR
        ENABLE  0, NPE - 1 - (1 << k)   ; the other PEs received words that had wrapped round
        ENDIF
        ADRN    $R
        ENDR

        ENABLE  0, 0
        LDC(0)  $A                      ; PE 0 hands the sum to the control unit, in ACAR0
        PRINT   "The sum is", $C0
        HALT
