A       EQU   1/4
B       EQU   1 mod 0
C       EQU   0x7FFFFFFFFFFFFFFF + 1
D       EQU   99999999999999999999
E       EQU   1 << 64
F       EQU   3 << 63
G       EQU   1.5 & 1
H       EQU   sqrt(-1)
I       EQU   1e308 * 10
J       EQU   "text" + 1
K       EQU   cos + 1
P       EQU   Q
Q       EQU   P
R       EQU   PE
S:      FILL  1/(PE-3)
T:      FILL  $PE
U:      INT   0.5, *1
        BLK   V
V       EQU   W - U
W:      BLK   -1
        WHERE I + 1
