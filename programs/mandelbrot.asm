; The Mandelbrot set, one point to a PE: a loop that each PE leaves at a different time.
;
; Each PE repeats z := z * z + c from z = 0, and counts its passes until |z| > 2. But there is only
; one instruction stream, so a PE cannot jump out of the loop. It disables itself and waits, and the
; control unit goes on while any PE is left. --stats shows the price, as a low utilization.
;
; Watch it:     illiac view programs/mandelbrot.asm --show PASSES --speed 100 --pes 65536
; Zoom in:      illiac view programs/mandelbrot.asm --show PASSES --step end --pes 65536 -D RE=-0.745 -D IM=0.11 -D SPAN=0.02 -D LIMIT=500

        PES     1024
        INCLUDE "loop.inc"

LIMIT   EQU     50                      ; a point that lasts this long counts as in the set
RE      EQU     -0.75                   ; the middle of the picture
IM      EQU     0.0
SPAN    EQU     2.75                    ; its width

PASSES: IFILL   0
CRE:    FILL    RE + (PE mod WIDTH - (WIDTH - 1) / 2) * SPAN / WIDTH
CIM:    FILL    IM - (PE div WIDTH - (HEIGHT - 1) / 2) * SPAN / WIDTH
ZRE:    FILL    0
ZIM:    FILL    0

        FOR     0, 1, LIMIT, DONE
AGAIN:  LDA     ZIM
        MLRN    ZIM
        LDB     $A                      ; im * im
        LDA     ZRE
        MLRN    ZRE
        LDS     $A                      ; re * re
        ADRN    $B
        IAG     =4                      ; I := this point has escaped
        SETE    E.AND.-I                ; once off, a PE stays off
        NONE    E, DONE

        LDA     ZRE
        MLRN    ZIM
        ADRN    $A
        ADRN    CIM
        STA     ZIM                     ; 2 re im + c
        LDA     $S
        SBRN    $B
        ADRN    CRE
        STA     ZRE                     ; re * re - im * im + c
        LDA     PASSES
        ADD     =1
        STA     PASSES
        NEXT    0, AGAIN

DONE:   ENABLE
        HALT
