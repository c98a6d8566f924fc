        PES   10
        NETWORK "hypercube:8"
