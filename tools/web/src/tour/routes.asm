; Routes: add the values of two other PEs to your own.

X:      FILL    PE

        LDA     X
        RTL     $A, 1           ; send RGA to the next PE's RGR
        ADRN    $R
        RTL     $A, 10          ; three hops: one of 8, two of 1
        ADRN    $R
        STA     X
