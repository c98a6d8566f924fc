/* Times the marking of a large class and the loading of large tables, and checks both results. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"
#include "data/table.h"
#include "grade/mark.h"
#include "host/system.h"

enum { STUDENTS = 1000, VALUES = 10000000, COLUMNS = 1000, DISTINCT_ROWS = 100, PATH_SIZE = 64 };

static const char *const attempts[] = {
    "A: BLK 1\nB: BLK 1\nC: BLK 1\nLDA A\nADRN B\nSTA C\nHALT\n",
    "; from the slide\nlda b\nadrn a\nsta c\n",
    "C: BLK 1\nB: FILL PE\nA: FILL 1\nLDA A\nADRN B\nSTA C\n",
    "A: BLK 1\nB: BLK 1\nC: BLK 1\nLDA A\nSBRN B\nSTA C\n",
};

enum { ATTEMPTS = sizeof attempts / sizeof *attempts, WRONG_ATTEMPTS = 1 };

/* i4_file_write would wait for the disk each time. */
static bool write_repeats(const char *path, const char *bytes, size_t length, size_t times,
                          struct i4_error *error)
{
    FILE *file = fopen(path, "wb");
    bool good = file != NULL;
    for (size_t i = 0; good && i < times; i++)
        good = fwrite(bytes, 1, length, file) == length;
    return (file && fclose(file) == 0 && good) || i4_fail(error, "cannot write %s", path);
}

static bool time_marking(const char *lab_path, const char *folder, size_t jobs,
                         struct i4_error *error)
{
    struct i4_lab lab = {0};
    struct i4_submissions found = {0};
    struct i4_diagnostics notes = {0};
    struct i4_batch batch = {.lab = &lab, .submissions = &found, .jobs = jobs};
    const struct i4_search search = {.paths = &folder, .path_count = 1, .ignored = &lab.files};
    const double start = i4_host_seconds();
    bool good = i4_lab_read(&lab, lab_path, &notes, error) && i4_lab_prepare(&lab, &notes, error) &&
                i4_submissions_find(&found, &search, &notes, error) &&
                i4_batch_mark(&batch, &notes, error);
    const double seconds = i4_host_seconds() - start;
    size_t passes = 0;
    for (size_t i = 0; i < batch.count; i++)
        passes += batch.marks[i].verdict == I4_VERDICT_PASS;
    good = good && (passes == STUDENTS - (size_t)STUDENTS / ATTEMPTS * WRONG_ATTEMPTS ||
                    i4_fail(error, "%zu submissions passed", passes));
    if (good)
        printf("%zu submissions of %zu trials, %zu job%s %8.3f s\n", batch.count,
               (size_t)lab.trials, jobs, jobs == 1 ? " " : "s", seconds);
    i4_batch_free(&batch);
    i4_submissions_free(&found);
    i4_diagnostics_free(&notes);
    i4_lab_free(&lab);
    return good;
}

static bool bench_marking(const char *lab_path, const char *folder, struct i4_error *error)
{
    char path[PATH_SIZE];
    bool good = true;
    for (int i = 0; good && i < STUDENTS; i++) {
        snprintf(path, sizeof path, "%s/%04d.asm", folder, i);
        good =
            write_repeats(path, attempts[i % ATTEMPTS], strlen(attempts[i % ATTEMPTS]), 1, error);
    }
    good = good && time_marking(lab_path, folder, 1, error) &&
           time_marking(lab_path, folder, 2, error);
    for (int i = 0; i < STUDENTS; i++) {
        snprintf(path, sizeof path, "%s/%04d.asm", folder, i);
        unlink(path);
    }
    return good;
}

static bool time_loading(const char *label, const char *path, const uint64_t *expected,
                         struct i4_error *error)
{
    struct i4_table table = {0};
    struct i4_diagnostics notes = {0};
    const double start = i4_host_seconds();
    bool good = i4_table_read(path, NULL, &table, &notes, error);
    const double seconds = i4_host_seconds() - start;
    good = good && (table.count == VALUES || i4_fail(error, "%zu values were read", table.count));
    for (size_t i = 0; good && i < VALUES; i++)
        good = table.words[i] == expected[i] || i4_fail(error, "value %zu was misread", i);
    if (good)
        printf("%d values, %-19s %8.3f s\n", VALUES, label, seconds);
    unlink(path);
    free(table.words);
    i4_diagnostics_free(&notes);
    return good;
}

/* Fills the words with what strtod makes of the text. */
static bool write_text(const char *path, int digits, uint64_t *words, struct i4_error *error)
{
    const size_t distinct = (size_t)DISTINCT_ROWS * COLUMNS;
    struct i4_random random = {1};
    struct i4_text rows = {0};
    for (size_t i = 0; i < distinct; i++) {
        char number[I4_NUMBER_SIZE];
        snprintf(number, sizeof number, "%.*g", digits, 200 * i4_random_unit(&random) - 100);
        i4_text_printf(&rows, "%s%c", number, (i + 1) % COLUMNS ? ',' : '\n');
        words[i] = i4_float_word(strtod(number, NULL));
    }
    for (size_t i = distinct; i < VALUES; i++)
        words[i] = words[i - distinct];
    const bool good = write_repeats(path, rows.bytes, rows.length, VALUES / distinct, error);
    i4_text_free(&rows);
    return good;
}

static bool bench_loading(const char *folder, struct i4_error *error)
{
    char csv[PATH_SIZE];
    char npy[PATH_SIZE];
    uint64_t *words = malloc(VALUES * sizeof *words);
    const struct i4_table table = {.words = words, .count = VALUES, .columns = COLUMNS};
    snprintf(csv, sizeof csv, "%s/table.csv", folder);
    snprintf(npy, sizeof npy, "%s/table.npy", folder);
    const bool good = (words || i4_fail_memory(error)) && write_text(csv, 6, words, error) &&
                      time_loading("CSV of 6 digits", csv, words, error) &&
                      write_text(csv, 17, words, error) &&
                      time_loading("CSV of 17 digits", csv, words, error) &&
                      i4_table_write(npy, &table, error) && time_loading(".npy", npy, words, error);
    free(words);
    return good;
}

int main(int count, char **arguments)
{
    char folder[] = "/tmp/illiac-bench-XXXXXX";
    struct i4_error error;
    if (count != 2 || !mkdtemp(folder)) {
        fputs("usage: bench-course MATRIX-ADD-LAB.json (and /tmp must be writable)\n", stderr);
        return 2;
    }
    const bool good = bench_marking(arguments[1], folder, &error) && bench_loading(folder, &error);
    rmdir(folder);
    if (!good)
        fprintf(stderr, "bench-course: %s\n", error.message);
    return !good;
}
