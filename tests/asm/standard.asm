        INCLUDE "reduce.inc"
        REDUCE SUM
