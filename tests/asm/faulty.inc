        ADD   2
