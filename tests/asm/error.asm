        IF    NPE > 8
        ERROR "at most 8 PEs"
        ENDIF
