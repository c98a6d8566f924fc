/* Adds two vectors through the installed library. */
#include <illiac.h>
#include <stdio.h>

int main(void)
{
    static const char source[] = "PES 4\nA: BLK 1\nB: FILL 10*PE\nC: BLK 1\nLDA A\nADRN B\nSTA C\n";
    const double a[4] = {1, 2, 3, 4};
    double c[4];
    struct i4_error error = {I4_ERROR_MEMORY, "out of memory"};
    struct i4_session *session = i4_session_new();
    const bool good =
        session && i4_session_open_bytes(session, "add.asm", source, sizeof source - 1, &error) &&
        i4_session_write(session, "A", a, 4, &error) &&
        i4_session_run(session, 1000) == I4_STOP_HALT &&
        i4_session_read(session, "C", c, 4, NULL, &error);
    if (good)
        printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
    else
        fprintf(stderr, "%s\n", error.message);
    i4_session_free(session);
    return !good;
}
