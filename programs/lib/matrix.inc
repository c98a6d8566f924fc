; Matrices and pictures of any shape, on any number of PEs.
;
;       FOR_MATRIX acar, m               count the memory rows of m in an ACAR; close with NEXT
;       WHERE_ELEMENTS acar, m           disable the PEs that hold padding; close with ENDWHERE
;       WHERE_INSIDE acar, m             disable the padding and the border; close with ENDWHERE
;       EACH_ELEMENT acar, m, body       run the macro `body` on each memory row, without padding
;       ELEMENT_NUMBER acar              RGA := the number of each PE's element, in reading order
;       ELEMENT_ROW acar, m              RGA := the matrix row of each PE's element
;       ELEMENT_COLUMN acar, m           RGA := the matrix column of each PE's element
;       NEIGHBOUR acar, m, down, right   RGR := the element at that offset, or 0 outside the matrix
;       GATHER acar, m                   RGA := the element of m whose number is in RGA
;
; `m` is the name of a MATRIX or an IMATRIX. Each PE's element is its word of the memory row m(acar).
; Rows, columns and numbers are integers that count from 0. `down` and `right` are constants.
;
; WHERE_ELEMENTS and EACH_ELEMENT overwrite J. WHERE_INSIDE also overwrites RGB, and NEIGHBOUR also
; RGB and RGX; all four keep RGA. GATHER needs an ACAR of its own, and overwrites that, J and every
; PE register. It takes one GET for each different memory row that the PEs ask for.

        INCLUDE "loop.inc"

FOR_MATRIX MACRO acar, m
        LIT(acar) 1, extent(m) - 1, 0
        ENDM

WHERE_ELEMENTS MACRO acar, m
@last   EQU     nrows(m) * ncols(m) mod NPE     ; the elements in a partly filled last row
        WHERE   E
        IF      @last
        LESST(acar) =extent(m) - 1, @full
        SETJ    E
        ENABLE  0, @last - 1
        SETE    E.AND.J
@full:
        ENDIF
        ENDM

; JLL compares without a sign, so one test finds both "below 0" and "too large".
WHERE_INSIDE MACRO acar, m
        LDB     $A
        ELEMENT_NUMBER acar
        SUB     =ncols(m)
        JLL     =(nrows(m) > 2) * (nrows(m) - 2) * ncols(m)
        WHERE   J
        MATRIX_MOD ncols(m)
        SUB     =1
        JLL     =(ncols(m) > 2) * (ncols(m) - 2)
        SETJ    J.AND.E
        ENDWHERE
        LDA     $B
        WHERE   J
        ENDM

EACH_ELEMENT MACRO acar, m, body
        FOR_MATRIX acar, m
@again: WHERE_ELEMENTS acar, m
        body
        ENDWHERE
        TXLTM(acar) @again
        ENDM

ELEMENT_NUMBER MACRO acar
        LDA     =0(acar)
        MUL     =NPE
        ADD     $PE
        ENDM

ELEMENT_ROW MACRO acar, m
        ELEMENT_NUMBER acar
        DIV     =ncols(m)
        ENDM

ELEMENT_COLUMN MACRO acar, m
        ELEMENT_NUMBER acar
        MATRIX_MOD ncols(m)
        ENDM

; In reading order, every element's neighbour is the same distance away: so many memory rows, and so
; many PEs. Each PE loads the word that another one needs, and one shift delivers them all.
NEIGHBOUR MACRO acar, m, down, right
@distance EQU   down * ncols(m) + right
@pes    EQU     (@distance mod NPE + NPE) mod NPE
@rows   EQU     (@distance - @pes) div NPE
        WHERE   E
        ENABLE
        LDB     $A
        LDA     =@rows(acar)
        IF      @pes
        ENABLE  0, @pes - 1             ; these send round the end of the array, so they are a row ahead
        ADD     =1
        ENABLE
        ENDIF
        LDX     $A
        MUL     =NPE
        ADD     $PE                     ; the number of the element to send
        JLL     =nrows(m) * ncols(m)    ; does it exist?
        IF      right
        WHERE   J
        MATRIX_MOD ncols(m)
        SUB     =right
        JLL     =ncols(m)               ; does the receiver's column exist?
        SETJ    J.AND.E
        ENDWHERE
        ENDIF
        CLRA
        SETE    J
        LDA     *m
        ENABLE
        RTL     $A, -@pes
        LDA     $B
        ENDWHERE
        ENDM

; A PE can offer only one word at a time. So the first waiting PE chooses a memory row, every PE
; offers its word of that row, and all who wanted the row stop waiting.
GATHER  MACRO   acar, m
        JLL     =nrows(m) * ncols(m)
        ASSERT  J, "the matrix has no element with that number"
        LDB     $A
        MATRIX_MOD NPE
        LDS     $A                      ; the PE that has the element
        LDA     $B
        DIV     =NPE
        LDX     $A                      ; its memory row
        WHERE   E
        NONE    E, @done
@again: FIRST(acar) E
        BCAST   $X, 0(acar)
        LDC(acar) $A
        JXE     $A
        LDB     m(acar)
        GET     $B
        LDA     $R
        SETE    E.AND.-J
        ANY     E, @again
@done:  ENDWHERE
        ENDM

; RGA := RGA mod n, where RGA is not negative. AND is much faster than MOD.
MATRIX_MOD MACRO n
        IF      n & (n - 1)
        MOD     =n
        ELSE
        AND     =n - 1
        ENDIF
        ENDM
