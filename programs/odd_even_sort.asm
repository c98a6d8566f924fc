; Sort N numbers by odd-even transposition, in at most N steps between neighbours.
;
; The PEs are paired as (0 1) (2 3) ..., and each pair puts its smaller number first. Then they are paired
; as (1 2) (3 4) ..., and so on in turn. It is bubble sort with all the comparisons made at once.
; It takes more steps than bitonic_sort.asm, but needs no more than a line of PEs, of any length.

X:      FILL    (37 * PE + 11) mod 101

        LDA     $PE                     ; three mode bits hold what each PE must know of its place
        INL     =NPE - 1
        SETH    I                       ; H: there is a PE on my right
        JNG     =0                      ; J: there is a PE on my left
        AND     =1
        ILZ
        SETG    I                       ; G: my partner is the one on my right

STEP:   LDA     X
        RTL     $A, -1
        LDB     $R                      ; the number on my right
        IAG     $B
        NONE    I.AND.H, DONE           ; stop when no two neighbours are out of order
        RTL     $A, 1                   ; the number on my left
        WHERE   G.AND.H
        MIN     $B
        ENDWHERE
        WHERE   -G.AND.J
        MAX     $R
        ENDWHERE
        STA     X
        SETG    -G                      ; change partners
        JUMP    STEP
DONE:   HALT
