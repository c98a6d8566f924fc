#include <stdlib.h>

#include "support/test.h"

void test_fail_at(const char *what, const char *file, int line)
{
    print_error("%s\n", what);
    _fail(file, line);
    abort();
}

void test_contains_at(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" is not in:\n", part);
    test_fail_at(text, file, line);
}

static void set_options(struct i4_setup *setup, const char *options)
{
    char *copy = strdup(options);
    char *rest = NULL;
    require(copy);
    for (char *key = strtok_r(copy, " ", &rest); key; key = strtok_r(NULL, " ", &rest)) {
        struct i4_error error;
        char *value = key + strcspn(key, "=");
        if (*value)
            *value++ = '\0';
        if (!i4_setup_set(setup, key, value, &error))
            test_fail_at(error.message, __FILE__, __LINE__);
    }
    free(copy);
}

struct test_program test_assemble(const char *source, const char *options)
{
    struct test_program test = {0};
    struct i4_text text = {0};
    set_options(&test.setup, options);
    i4_text_add(&text, source);
    test.program =
        i4_setup_program_from(&test.setup, "test.asm", &text, &test.diagnostics, &test.error);
    i4_text_free(&text);
    return test;
}

struct test_program test_start(const char *source, const char *options)
{
    struct test_program test = test_assemble(source, options);
    if (test.program)
        test.machine = i4_setup_machine(&test.setup, test.program, &test.diagnostics, &test.error);
    if (test.machine)
        return test;
    for (size_t i = 0; i < test.diagnostics.count; i++)
        print_error("line %u: %s\n", test.diagnostics.items[i].line,
                    test.diagnostics.items[i].message);
    test_fail_at(test.error.message, __FILE__, __LINE__);
}

struct test_program test_run(const char *source, const char *options)
{
    struct test_program test = test_start(source, options);
    test.stop = i4_machine_run(test.machine, I4_DEFAULT_MAX_STEPS);
    return test;
}

void test_close(struct test_program *program)
{
    i4_machine_free(program->machine);
    i4_program_free(program->program);
    i4_diagnostics_free(&program->diagnostics);
    i4_setup_free(&program->setup);
}

static struct i4_place place_in(const struct test_program *program, const char *text)
{
    struct i4_place place;
    struct i4_error error;
    if (!i4_place_parse(program->machine, text, &place, &error))
        test_fail_at(error.message, __FILE__, __LINE__);
    return place;
}

uint64_t test_word(const struct test_program *program, const char *place, size_t index)
{
    const struct i4_place found = place_in(program, place);
    require(index < found.words);
    return i4_place_get(program->machine, &found, index);
}

double test_float(const struct test_program *program, const char *place, size_t index)
{
    return i4_word_float(test_word(program, place, index));
}

const char *test_dump(const struct test_program *program, const char *place)
{
    static struct i4_text text;
    const struct i4_place found = place_in(program, place);
    i4_text_truncate(&text, 0);
    for (size_t i = 0; i < found.words; i++) {
        char number[I4_NUMBER_SIZE];
        i4_text_printf(
            &text, "%s%s", i ? " " : "",
            i4_word_format(i4_place_get(program->machine, &found, i), found.type, number));
    }
    return i4_text_string(&text);
}
