; Broadcasts through the network. (The instruction BCAST goes through the control unit, so it costs
; the same on every network, but can carry only one word at a time.)
;
;       BROADCAST pe              every PE takes the RGA of that PE; `pe` is a count: 5 or $I0
;       BROADCAST_ACROSS column   each row of the grid takes the RGA of its PE in that column
;       BROADCAST_DOWN row        each column of the grid takes the RGA of its PE in that row
;
; `column` and `row` are integer operands: =5 or $I0. Each macro is right for any number of PEs, and
; leaves the mask as it was. Every PE, enabled or not, gets the result in RGA; RGR is overwritten,
; and by the last two RGB and RGS as well.

; The PEs that have the word double in number with each route. The others hold zero, so OR merges.
BROADCAST MACRO pe
        WHERE   E               ; only to save the mask
        ENABLE  pe, pe
        BCAST   pe              ; changes nothing, but faults if there is no such PE
        SETE    -E
        CLRA
        ENABLE
        REPEAT  LOGN, k
        RTL     $A, 1 << k
        OR      $R
        ENDR
        ENDWHERE
        ENDM

BROADCAST_ACROSS MACRO column
        WHERE   E
        ENABLE
        LDB     $A
        LDA     $PE
        DIV     =WIDTH
        MUL     =WIDTH          ; the first PE of this row
        ADD     column
        LDS     $A
        GET     $B
        LDA     $R
        ENDWHERE
        ENDM

BROADCAST_DOWN MACRO row
        WHERE   E
        ENABLE
        LDB     $A
        LDA     row
        MUL     =WIDTH
        LDS     $A              ; the first PE of that row
        LDA     $PE
        MOD     =WIDTH
        ADD     $S
        LDS     $A
        GET     $B
        LDA     $R
        ENDWHERE
        ENDM
