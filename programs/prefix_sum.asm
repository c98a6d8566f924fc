; All the running totals of N numbers, in log N steps.
;
; PE i wants x[0] + ... + x[i]. That looks serial, since each total needs the one before. But if each
; PE adds the total of the PE 1 place back, then 2, then 4, the runs that they cover double each time:
;
;       PE            0     1     2     3     4     5     6     7
;       distance 1    0     0-1   1-2   2-3   3-4   4-5   5-6   6-7
;       distance 2    0     0-1   0-2   0-3   1-4   2-5   3-6   4-7
;       distance 4    0     0-1   0-2   0-3   0-4   0-5   0-6   0-7
;
; Here the control unit runs the loop. scan.inc has the same steps as a macro, for any operation.

X:      FILL    PE + 1
TOTALS: BLK     1

        LDA     X
        SLIT(0) 1                       ; the index of ACAR0 is the distance
STEP:   LESSF(0) NPE, DONE              ; leave unless it is less than N
        RTL     $A, $I0                 ; every PE routes, enabled or not
        ENABLE  $I0, NPE - 1            ; the PEs below these are finished
        ADRN    $R
        CSHL(0) 1                       ; double the distance
        JUMP    STEP

DONE:   ENABLE
        STA     TOTALS
        HALT
