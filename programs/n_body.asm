; Move any number of bodies in a plane under each other's gravity.
;
; Every body pulls every other. Each PE keeps its own bodies, and a copy of one memory row of bodies
; travels round the array as round a ring. After N shifts, every PE has met every body of that row.
; Only neighbours talk, so a ring does as well as any network. The padding has no mass.
;
; Each step changes all the velocities, and then all the positions. SOFTENING is added to distances,
; so that a close pass, and a body's pull on itself, stay finite.

BODIES  EQU     100
STEPS   EQU     5
DT      EQU     0.01
SOFTENING EQU   0.1

        IF      BODIES < 1 | STEPS < 1 | SOFTENING <= 0
        ERROR   "BODIES, STEPS and SOFTENING must be above 0"
        ENDIF

ROWS    EQU     (BODIES + NPE - 1) div NPE

X:      REPEAT  ROWS, row               ; a disc of bodies along a spiral, at rest
        FILL    sqrt((row * NPE + PE) / BODIES) * cos(2.4 * (row * NPE + PE))
        ENDR
Y:      REPEAT  ROWS, row
        FILL    sqrt((row * NPE + PE) / BODIES) * sin(2.4 * (row * NPE + PE))
        ENDR
MASS:   REPEAT  ROWS, row
        FILL    (row * NPE + PE < BODIES) / BODIES
        ENDR
VX:     REPEAT  ROWS
        FILL    0
        ENDR
VY:     REPEAT  ROWS
        FILL    0
        ENDR
GUEST:  BLK     3                       ; the x, y and mass of the body that is passing

ACCELERATE MACRO velocity, guest, own   ; RGS holds DT * mass / distance^3
        LDA     guest
        SBRN    own(1)
        MLRN    $S
        ADRN    velocity(1)
        STA     velocity(1)
        ENDM

MOVE    MACRO   position, velocity
        LDA     velocity(1)
        MLRN    =DT
        ADRN    position(1)
        STA     position(1)
        ENDM

        LIT(0)  1, STEPS - 1, 0
STEP:   LIT(1)  1, ROWS - 1, 0          ; the row of bodies that are pulled
OWN:    LIT(2)  1, ROWS - 1, 0          ; the row of bodies that pull
OTHER:  LDA     X(2)
        STA     GUEST
        LDA     Y(2)
        STA     GUEST+1
        LDA     MASS(2)
        STA     GUEST+2

        LIT(3)  1, NPE - 1, 0
PULL:   LDA     GUEST
        SBRN    X(1)
        MLRN    $A
        LDS     $A
        LDA     GUEST+1
        SBRN    Y(1)
        MLRN    $A
        ADRN    $S
        ADRN    =SOFTENING * SOFTENING
        LDS     $A                      ; distance^2
        SQRT
        MLRN    $S
        LDS     $A
        LDA     GUEST+2
        MLRN    =DT
        DVRN    $S
        LDS     $A
        ACCELERATE VX, GUEST, X
        ACCELERATE VY, GUEST+1, Y
        REPEAT  3, k                    ; pass the guest on to the next PE
        LDR     GUEST+k
        RTL     1
        STR     GUEST+k
        ENDR
        TXLTM(3) ,PULL
        TXLTM(2) ,OTHER
        TXLTM(1) ,OWN

        LIT(1)  1, ROWS - 1, 0
DRIFT:  MOVE    X, VX
        MOVE    Y, VY
        TXLTM(1) ,DRIFT
        TXLTM(0) ,STEP
        HALT
