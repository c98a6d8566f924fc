; Count how many samples fall in each bin, with every PE using an address of its own.
;
; If the PEs shared one table, two that chose the same bin at once would lose a count. So each keeps a
; private table down its own memory, and picks the entry with its index register RGX. At the end each
; bin is summed across the PEs. A sample outside LOW to HIGH counts in the nearest bin.

        INCLUDE "reduce.inc"

ROWS    EQU     16                      ; of samples
BINS    EQU     10
LOW     EQU     -1.0
HIGH    EQU     1.0

        IF      ROWS < 1 | BINS < 1 | HIGH <= LOW
        ERROR   "ROWS and BINS must be at least 1, and HIGH must be above LOW"
        ENDIF

X:      REPEAT  ROWS, row               ; a sine wave, which lingers near its peaks
        FILL    sin(row * NPE + PE)
        ENDR
COUNTS: IBLK    (BINS + NPE - 1) div NPE ; the answer: bin 0 in PE 0, bin 1 in PE 1, ...
OWN:    REPEAT  BINS
        IFILL   0
        ENDR

        LIT(0)  1, ROWS - 1, 0
SAMPLE: LDA     X(0)
        SBRN    =LOW
        MLRN    =BINS / (HIGH - LOW)
        FIX                             ; the number of the bin
        IMAX    =0
        IMIN    =BINS - 1
        LDX     $A
        LDA     *OWN                    ; the row OWN + RGX: a different one in each PE
        ADD     =1
        STA     *OWN
        TXLTM(0) SAMPLE

        REPEAT  BINS, bin
        LDA     OWN + bin
        REDUCE  ADD
        ENABLE  bin mod NPE, bin mod NPE
        STA     COUNTS + bin div NPE
        ENABLE
        ENDR
        HALT
