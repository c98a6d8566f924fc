; A counted loop that tests first, so that it may make no pass at all.
;
;               FOR     0, 1(1), 7, DONE        ; the index of ACAR0 runs from ACAR1's + 1 to 7
;       AGAIN:  ...
;               NEXT    0, AGAIN
;       DONE:
;
; The bounds are counts, such as 7, $I1 or -1(1), and are read once, at the start. They must not
; depend on the loop's own ACAR. FOR_DOWN counts down from the first to the last, and is closed by
; NEXT_DOWN.

FOR     MACRO   acar, first, last, done
        LIT(acar) 1, 0, 0
        SLIT(acar) first
        SLIM(acar) last
        GRTRT(acar) last, done
        ENDM

NEXT    MACRO   acar, again
        TXLTM(acar) again
        ENDM

FOR_DOWN MACRO  acar, first, last, done
        LIT(acar) -1, 0, 0
        SLIT(acar) first
        SLIM(acar) last
        LESST(acar) last, done
        ENDM

NEXT_DOWN MACRO acar, again
        TXGTM(acar) again
        ENDM
