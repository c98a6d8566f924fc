        IF    1
        ELSE
        ELSE
        ENDIF
RGD:    NOP
