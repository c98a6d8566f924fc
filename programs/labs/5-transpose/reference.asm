; Lab 5: Turning a matrix with shuffles and exchanges. The reference solution.

        NETWORK "shuffle-exchange"

A:      FILL    10 * (PE div WIDTH) + PE mod WIDTH ; sample data; marking replaces it
K:      IFILL   7
T:      BLK     1

        FETCH(0) K, 0                   ; ACAR0 := K
        LDR     A
        LIT(1)  WIDTH / 2               ; the row's bits reach the lowest place, highest first
STAGE:  ROUTE   "shuffle"
        LDL(2)  $C1
        CAND(2) $C0
        ZERT(2) ,NEXT
        ROUTE   "exchange"
NEXT:   CSHR(1) 1
        ZERF(1) ,STAGE
        STR     T
        HALT
