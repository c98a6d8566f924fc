; Masks: the absolute value of 64 numbers.

X:      FILL    PE * 37 mod 19 - 9

        LDA     X
        IAL     =0.0            ; set bit I where RGA < 0
        WHERE   I               ; only those PEs stay enabled,
        CHSA                    ; and change their sign
        ENDWHERE
        STA     X
