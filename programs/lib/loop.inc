; A counted loop that tests first, so that it may make no pass at all.
;
;       FOR acar, first, last, done        count up in an ACAR; go to `done` if first > last
;       NEXT acar, again                   close a FOR: go to `again` unless that was the last pass
;       FOR_DOWN acar, first, last, done   count down in an ACAR; go to `done` if first < last
;       NEXT_DOWN acar, again              close a FOR_DOWN
;
; Write FOR 0, 1, 7, DONE above the loop's first line AGAIN, and NEXT 0, AGAIN below its last.
;
; The bounds are counts, such as 7, $I1 or -1(1), and are read once, at the start. They must not
; depend on the loop's own ACAR.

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
