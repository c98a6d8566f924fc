/* Times illiac grade on a Moodle download of 1,000 students and of 10,000, with every output. The
 * baseline is what a teacher would otherwise script: unzip, and one illiac grade for each student.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/random.h"
#include "grade/archive.h"
#include "host/system.h"

enum { WRONG_EVERY = 4, LATE_LINES = 24 };

/* The reference, with a random tail so that each student's code is different. */
static void add_attempt(struct i4_text *out, const struct i4_text *reference, size_t student)
{
    static const char *const lines[] = {"LDA RE", "LDB IM", "ADRN $B", "MLRN $S",
                                        "LDS $A", "SWAP",   "CHSA",    "SBRN RE"};
    struct i4_random random = {student};
    i4_text_append(out, reference->bytes,
                   (size_t)(strstr(reference->bytes, "HALT") - reference->bytes));
    i4_text_add(out, student % WRONG_EVERY ? "\n" : "STA RE\n");
    for (size_t i = 0; i < LATE_LINES; i++)
        i4_text_printf(out, "%s\n", lines[i4_random_below(&random, sizeof lines / sizeof *lines)]);
}

static bool write_class(const struct i4_text *reference, size_t students, struct i4_error *error)
{
    struct i4_file *files = calloc(students, sizeof *files);
    struct i4_text *texts = calloc(2 * students, sizeof *texts);
    struct i4_text roster = {0};
    bool good = (files && texts) || i4_fail_memory(error);
    i4_text_add(&roster, "Identifier,Full name,Grade\n");
    for (size_t i = 0; good && i < students; i++) {
        i4_text_printf(&texts[2 * i], "Student %zu_%zu_assignsubmission_file/fft.asm", i, 1000 + i);
        add_attempt(&texts[2 * i + 1], reference, i);
        files[i] = (struct i4_file){i4_text_string(&texts[2 * i]), texts[2 * i + 1].bytes,
                                    texts[2 * i + 1].length};
        i4_text_printf(&roster, "Participant %zu,Student %zu,\n", 1000 + i, i);
    }
    good = good && i4_archive_write("class.zip", files, students, error) &&
           i4_file_write("roster.csv", &roster, error);
    for (size_t i = 0; texts && i < 2 * students; i++)
        i4_text_free(&texts[i]);
    i4_text_free(&roster);
    free(texts);
    free(files);
    return good;
}

/* Runs a script that must print the number of passes. Returns the seconds, or -1. */
static double time_script(const char *label, const char *script, size_t students)
{
    char command[512];
    struct rusage usage;
    int status = -1;
    snprintf(command, sizeof command, "[ \"$(%s)\" = %zu ]", script,
             students - students / WRONG_EVERY);
    const double start = i4_host_seconds();
    const pid_t child = fork();
    if (child == 0) {
        execlp("sh", "sh", "-c", command, (char *)NULL);
        _exit(1);
    }
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        return -1;
    const double seconds = i4_host_seconds() - start;
    printf("| %zu | %s | %.2f | %ld |\n", students, label, seconds, usage.ru_maxrss >> 10);
    fflush(stdout);
    return seconds;
}

static bool measure(const struct i4_text *reference, struct i4_error *error)
{
    static const char whole[] = "\"$ILLIAC\" grade \"$LAB/lab.json\" class.zip --roster roster.csv "
                                "--similar --feedback feedback "
                                "--gradebook marks.csv --upload upload.csv --report report.html "
                                ">/dev/null && grep -c ,pass, marks.csv";
    static const char scripted[] =
        "unzip -q class.zip -d class && find class -name '*.asm' -print0 | "
        "xargs -0 -n 1 -P \"$(nproc)\" \"$ILLIAC\" grade \"$LAB/lab.json\" | grep -c ' pass '";
    if (!write_class(reference, 1000, error))
        return false;
    puts("| Students | Marked by | Seconds | MB |\n|---|---|---|---|");
    fflush(stdout);
    const double small = time_script("one command", whole, 1000);
    const double baseline = time_script("the script", scripted, 1000);
    if (!write_class(reference, 10000, error))
        return false;
    const double large = time_script("one command", whole, 10000);
    if (small < 0 || baseline < 0 || large < 0)
        return i4_fail(error, "a command failed, or the marks are wrong");
    printf("\nOne command is %.1f times as fast. Ten times the class takes %.1f times as long.\n",
           baseline / small, large / small);
    return true;
}

int main(int count, char **arguments)
{
    char folder[] = "/tmp/illiac-bench-XXXXXX";
    char *illiac = count == 3 ? realpath(arguments[1], NULL) : NULL;
    char *lab = count == 3 ? realpath(arguments[2], NULL) : NULL;
    struct i4_text reference = {0};
    struct i4_error error = {.message = "usage: bench-course ILLIAC FFT-LAB-FOLDER"};
    bool good = illiac && lab && setenv("ILLIAC", illiac, 1) == 0 && setenv("LAB", lab, 1) == 0 &&
                chdir(lab) == 0 &&
                i4_file_read("reference.asm", 1 << 20, "a source", &reference, &error) &&
                mkdtemp(folder) && chdir(folder) == 0;
    const bool has_folder = good;
    good = good && measure(&reference, &error);
    if (!good)
        fprintf(stderr, "bench-course: %s\n", error.message);
    if (has_folder && fork() == 0) {
        execlp("rm", "rm", "-rf", folder, (char *)NULL);
        _exit(1);
    }
    wait(NULL);
    i4_text_free(&reference);
    free(illiac);
    free(lab);
    return !good;
}
