        REPEAT NPE
        ENDR
        PES   8
