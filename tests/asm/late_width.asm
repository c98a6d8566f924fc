        REPEAT NPE
        ENDR
        WIDTH 7
