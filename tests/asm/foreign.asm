L:      BEQ   L
        JZ    L
        FABS
        FOR   0, 1, 7, L
