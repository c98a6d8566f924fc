/* Times the loading of large tables, and checks the values. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"
#include "data/table.h"
#include "host/system.h"

enum { VALUES = 10000000, COLUMNS = 1000, DISTINCT_ROWS = 100, PATH_SIZE = 64 };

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

int main(void)
{
    char folder[] = "/tmp/illiac-bench-XXXXXX";
    struct i4_error error;
    if (!mkdtemp(folder)) {
        fputs("bench-tables: /tmp must be writable\n", stderr);
        return 2;
    }
    const bool good = bench_loading(folder, &error);
    rmdir(folder);
    if (!good)
        fprintf(stderr, "bench-tables: %s\n", error.message);
    return !good;
}
