; Reductions: combine the RGA of many PEs into one value, in a logarithmic number of routes.
;
;       REDUCE op                  combine the RGA of all PEs; every PE gets the result
;       REDUCE_ACROSS op           combine RGA over each row of the grid
;       REDUCE_DOWN op             combine RGA over each column of the grid
;       REDUCE_WHERE op, neutral   combine RGA over the enabled PEs; the others give `neutral`
;
; `op` is ADRN, MLRN, MAX, MIN, ADD, MUL, IMAX, IMIN, AND, OR, EOR, or a macro of one operand that
; is associative. Each is right for any number of PEs, and leaves the mask as it was.
; Every PE, enabled or not, gets the result in RGA; RGB and RGR are overwritten.
; REDUCE and REDUCE_WHERE give every PE the same bits. In the other two each PE starts from its own
; term, so sums of floats may be rounded differently from PE to PE.

REDUCE  MACRO   op
        WHERE   E               ; only to save the mask
        REDUCE_RING op, REDUCE_NEXT, NPE
        BCAST   0
        ENDWHERE
        ENDM

REDUCE_ACROSS MACRO op
        WHERE   E
        REDUCE_RING op, REDUCE_RIGHT, WIDTH
        ENDWHERE
        ENDM

REDUCE_DOWN MACRO op
        WHERE   E
        REDUCE_RING op, REDUCE_BELOW, HEIGHT
        ENDWHERE
        ENDM

REDUCE_WHERE MACRO op, neutral
        WHERE   E
        SETE    -E
        LDA     neutral
        REDUCE  op
        ENDWHERE
        ENDM

; ---- How they work ----

; Enables every PE, and combines the terms round each ring of n PEs.
REDUCE_RING MACRO op, from, n
        ENABLE
        IF      n & (n - 1)
        LDB     $A              ; a power of two never needs the PE's own term again
        ENDIF
        REDUCE_RUN op, from, n
        ENDM

; Each PE combines the run of n terms that begins with its own. Two runs of half the length make
; one of even length, and one more term in front makes one of odd length. Plain doubling would count
; some terms twice unless n were a power of two.
REDUCE_RUN MACRO op, from, n
        IF      n > 1
        REDUCE_RUN op, from, n div 2
        from    n div 2
        op      $R
        IF      n mod 2
        from    1
        LDA     $B
        op      $R
        ENDIF
        ENDIF
        ENDM

; RGR takes the RGA of the PE that lies k further on.
REDUCE_NEXT MACRO k
        RTL     $A, -k
        ENDM

REDUCE_RIGHT MACRO k
        GRID    $A, 0, -k
        ENDM

REDUCE_BELOW MACRO k
        GRID    $A, -k, 0
        ENDM
