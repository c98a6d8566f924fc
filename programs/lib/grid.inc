; The PEs as a grid, WIDTH wide and HEIGHT high, that wraps round at its edges.
;
;       NEIGHBOURS op   RGA := north op south op west op east, from the RGA of those four PEs
;
; `op` is an instruction or a macro of one operand, such as ADRN. Only enabled PEs get the result,
; but disabled ones still give their RGA: that is how a fixed boundary works. RGB and RGR are
; overwritten.

NEIGHBOURS MACRO op
        LDB     $A              ; RGB and RGR change in every PE, enabled or not
        GRID    $B, 1, 0        ; all move down, so each PE receives from the north
        LDA     $R
        GRID    $B, -1, 0
        op      $R
        GRID    $B, 0, 1
        op      $R
        GRID    $B, 0, -1
        op      $R
        ENDM
