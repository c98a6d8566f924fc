        PES   0
        MACHINE cray
        MEMORY 4
        MEMORY 8
A:      BLK   3
B:      BLK   2
