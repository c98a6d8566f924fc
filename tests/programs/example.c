#include "example.h"

#include <math.h>
#include <stdio.h>

#include "base/random.h"

struct test_program example_start(const char *name, const char *options, ...)
{
    char path[64];
    char settings[256];
    va_list arguments;
    va_start(arguments, options);
    require(vsnprintf(settings, sizeof settings, options, arguments) < (int)sizeof settings);
    va_end(arguments);
    require(snprintf(path, sizeof path, "programs/%s.asm", name) < (int)sizeof path);
    struct test_program example = test_start(test_read(test_source_path(path)), settings);
    assert_int_equal(example.diagnostics.count, 0);
    return example;
}

void example_finish(struct test_program *example)
{
    assert_int_equal(i4_machine_run(example->machine, 1000000), I4_STOP_HALT);
}

static struct i4_place find(const struct test_program *example, const char *text, size_t count)
{
    struct i4_place place;
    struct i4_error error;
    require(i4_place_parse(example->machine, text, &place, &error));
    require(count <= place.words);
    return place;
}

void example_load(struct test_program *example, const char *place, const double *values,
                  size_t count)
{
    const struct i4_place found = find(example, place, count);
    for (size_t i = 0; i < count; i++)
        i4_place_set(example->machine, &found, i,
                     found.type == I4_TYPE_INT ? (uint64_t)(int64_t)values[i]
                                               : i4_float_word(values[i]));
}

void example_randomize(struct test_program *example, const char *place, double *values,
                       size_t count, int min, int max)
{
    struct i4_random random = {count};
    for (const char *letter = place; *letter; letter++)
        random.state = i4_random_mix(random.state) + (unsigned char)*letter;
    for (size_t i = 0; i < count; i++)
        values[i] = min + (int)i4_random_below(&random, (uint32_t)(max - min + 1));
    example_load(example, place, values, count);
}

void example_expect(const struct test_program *example, const char *place, const double *expected,
                    size_t count, double tolerance)
{
    const struct i4_place found = find(example, place, count);
    for (size_t i = 0; i < count; i++) {
        const uint64_t word = i4_place_get(example->machine, &found, i);
        const double got = found.type == I4_TYPE_INT ? (double)(int64_t)word : i4_word_float(word);
        if (!(fabs(got - expected[i]) <= tolerance))
            fail_msg("on %u PEs, value %zu of %s is %.17g, not %.17g", example->program->config.pes,
                     i, place, got, expected[i]);
    }
}
