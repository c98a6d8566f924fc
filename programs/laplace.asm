; Solve Laplace's equation on a plate by relaxation, until no point changes any more.
;
; The border of the plate is held at fixed temperatures. In the steady state every point inside is the
; mean of its four neighbours. Jacobi's method replaces each by that mean, all at once, again and
; again. The ILLIAC IV's network, with its links to four neighbours, fits this problem closely.
;
; The control unit cannot see inside the PEs. To know when to stop, it has each one test its own
; change, and asks whether ANY said yes.

        INCLUDE "grid.inc"

TOLERANCE EQU   1e-6

        IF      WIDTH < 3 | HEIGHT < 3
        ERROR   "the plate needs a grid of at least 3 x 3 PEs"
        ENDIF

U:      FILL    100 * (PE < WIDTH)      ; the top edge is hot; the rest starts cold
INSIDE: IFILL   PE mod WIDTH > 0 & PE mod WIDTH < WIDTH - 1 & PE >= WIDTH & PE < NPE - WIDTH

        LDA     INSIDE
        IEQ     =1
        LDA     U                       ; the border loads its values before it is disabled
        WHERE   I
SWEEP:  ALIT(0) 1                       ; count the sweeps
        LDA     U
        NEIGHBOURS ADRN
        MLRN    =1/4
        LDS     $A
        SBRN    U
        SAP                             ; the size of the change
        STS     U
        IAG     =TOLERANCE              ; a test sets I in every PE, enabled or not,
        ANY     I.AND.E, SWEEP          ; so only the enabled ones may be asked
        ENDWHERE

        IPRINT  "The number of sweeps was", $I0
        HALT
