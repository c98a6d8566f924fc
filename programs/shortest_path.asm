; Find the shortest paths from one vertex of a graph, by associative search as on the STARAN.
;
; Each PE is a vertex. Row i of LENGTH has the length of the edge from vertex i to each other vertex,
; or 0 where there is none. For a file of n x n lengths, give --pes n.
;
; This is Dijkstra's method without a priority queue. An associative machine finds data by content:
; the control unit asks a question, and the PEs that respond stay enabled. To find the least distance,
; it asks for a 0 in each bit from the top, and drops the other PEs if any responds. That takes BITS
; steps for any number of vertices, and nothing is routed.

        MACHINE staran

SOURCE  EQU     0
BITS    EQU     16                      ; every distance must be below 2^BITS

        IF      NPE > 1024 | SOURCE < 0 | SOURCE >= NPE
        ERROR   "this needs at most 1024 PEs, and SOURCE must be one of them"
        ENDIF

LENGTH: REPEAT  NPE, i                  ; edges from i to i + 1, 2 i and 7 i + 3
        IFILL   (PE == (i + 1) mod NPE | PE == 2 * i mod NPE | PE == (7 * i + 3) mod NPE) * ((i + PE) mod 9 + 1)
        ENDR
DISTANCE: IFILL -(PE != SOURCE)         ; -1 until a path is found
PREVIOUS: IFILL -1                      ; the vertex before this one on its path

SEARCH: LDA     DISTANCE
        ISN
        SETE    -I.AND.-G               ; those that are reached, and not yet final (G)
        NONE    E, DONE
        ILL     =1 << BITS
        ASSERT  I, "a distance needs more bits; raise BITS"

        LIT(1)  -1, 0, BITS - 1
BIT:    LDA     DISTANCE
        SHAR    $I1
        AND     =1
        ILZ
        NONE    I.AND.E, SAME           ; if no PE has a 0 here, all stay in
        SETE    I.AND.E
SAME:   TXGTM(1) ,BIT

        FIRST(0) E                      ; the nearest vertex, whose distance is now final
        FETCH(2) DISTANCE, $I0
        ENABLE  $I0, $I0
        SETG    G.OR.E
        ENABLE

        LDA     LENGTH(0)               ; try all the edges from it at once
        JNG     =0
        ADD     $C2
        ILL     DISTANCE                ; without a sign, -1 is larger than any distance
        WHERE   I.AND.J
        STA     DISTANCE
        LDA     $I0
        STA     PREVIOUS
        ENDWHERE
        JUMP    SEARCH

DONE:   ENABLE
        HALT
