/* illiac grade on any bytes: as a class's archive, as one student's, and as a roster. */
#include "fuzz/fuzz.h"

static const char lab[] =
    "{\"reference\": \"good.asm\", \"pes\": 4, \"trials\": 1, \"max_steps\": 100, "
    "\"inputs\": {\"A\": {\"min\": 1, \"max\": 9}}, \"outputs\": [\"C\"]}";
static const char good[] = "LDA A\nADRN A\nSTA C\n";

static const struct i4_answer *grade(struct i4_session *session, const char *path,
                                     const char *roster)
{
    const char *const words[] = {"grade",       "lab.json",   path,       "--jobs",   "1",
                                 "--similar",   "--feedback", "out",      "--report", "report.html",
                                 "--gradebook", "marks.csv",  "--roster", roster};
    const struct i4_answer *answer =
        i4_session_request(session, words, sizeof words / sizeof *words - (roster ? 0 : 2));
    fuzz_require(answer && (answer->status == 0 || answer->status == 2));
    return answer;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct i4_file files[] = {{"lab.json", lab, sizeof lab - 1},
                                    {"good.asm", good, sizeof good - 1},
                                    {"class/ann.asm", good, sizeof good - 1},
                                    {"class/bo.zip", data, size},
                                    {"download.zip", data, size}};
    struct i4_error error;
    struct i4_session *session = i4_session_new();
    fuzz_require(session);
    i4_session_connect(session, &(struct i4_client){.flags = I4_NO_DISK});
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        fuzz_require(
            i4_session_add_file(session, files[i].name, files[i].bytes, files[i].size, &error));
    grade(session, "download.zip", NULL);
    grade(session, "good.asm", "download.zip");
    /* Whatever Bo hands in, Ann keeps her mark. */
    const struct i4_answer *answer = grade(session, "class", NULL);
    fuzz_require(answer->status == 0 &&
                 strstr(answer->json, "\"class/ann.asm\", \"verdict\": \"pass\""));
    i4_session_free(session);
    return 0;
}
