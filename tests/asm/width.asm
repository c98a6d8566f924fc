        PES   10
        WIDTH 4
