; Pack the positive numbers to the front, in order, with a scan and one SEND.
;
; A number's new place is the count of positive numbers before it. So a scan over flags of 1 and 0
; tells every PE where to send. Radix sort and quicksort on array machines are built from this step.

        INCLUDE "scan.inc"

X:      FILL    (37 * PE + 11) mod 101 - 50
PACKED: BLK     1

        LDA     X
        IAG     =0                      ; I := this number is kept
        CLRA
        WHERE   I
        LDA     =1
        ENDWHERE
        SCAN_EXCLUSIVE ADD, =0
        LDS     $A                      ; SEND takes its destination from RGS

        LDA     X
        LDR     =0                      ; a PE to which nothing is sent keeps its RGR
        WHERE   I
        SEND    $A
        ENDWHERE
        STR     PACKED

        COUNT(0) I
        IPRINT  "The count of positive numbers is", $C0
        HALT
