; Scans: each PE combines the RGA of the PEs before it, in LOGN routes.
;
;       SCAN op                      PE i gets x[0] op x[1] op ... op x[i], where x is RGA
;       SCAN_EXCLUSIVE op, neutral   PE i gets x[0] op ... op x[i-1], and PE 0 gets `neutral`
;
; `op` is ADRN, MLRN, MAX, MIN, ADD, MUL, IMAX, IMIN, AND, OR, EOR, or a macro of one operand that
; is associative and commutative. Each is right for any number of PEs, and leaves the mask as it was.
; Every PE, enabled or not, takes part and gets its result in RGA; RGR is overwritten.

SCAN    MACRO   op
        WHERE   E               ; only to save the mask
        ENABLE
        REPEAT  LOGN, k
        RTL     $A, 1 << k
        ENABLE  1 << k, NPE - 1 ; what the PEs below these received has wrapped round
        op      $R
        ENDR
        ENDWHERE
        ENDM

SCAN_EXCLUSIVE MACRO op, neutral
        WHERE   E
        ENABLE
        RTL     $A, 1
        LDA     $R
        ENABLE  0, 0
        LDA     neutral
        SCAN    op
        ENDWHERE
        ENDM
