#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "support/test.h"

extern char **environ;

static char scratch[1024];

static int run_shell(char *command)
{
    char shell[] = "sh";
    char option[] = "-c";
    char *arguments[] = {shell, option, command, NULL};
    pid_t child = 0;
    int status = 0;
    require(posix_spawnp(&child, shell, NULL, NULL, arguments, environ) == 0);
    require(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int test_enter_scratch(void **state)
{
    const char *temporary = getenv("TMPDIR");
    (void)state;
    snprintf(scratch, sizeof scratch, "%s/illiac-test-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch) || setenv("SCRATCH", scratch, 1) != 0 || chdir(scratch) != 0)
        return -1;
    char command[] = "mkdir work";
    return run_shell(command) == 0 ? chdir("work") : -1;
}

int test_leave_scratch(void **state)
{
    char command[] = "rm -rf \"$SCRATCH\"";
    (void)state;
    return *scratch && chdir("/") == 0 ? run_shell(command) : -1;
}

static const char *read_into(struct i4_text *text, const char *path)
{
    struct i4_error error;
    i4_text_free(text);
    if (!i4_file_read(path, 1 << 30, "a test's file", text, &error))
        test_fail_at(error.message, __FILE__, __LINE__);
    return i4_text_string(text);
}

static const char *read_captured(struct i4_text *text, const char *name)
{
    char path[sizeof scratch + 8];
    snprintf(path, sizeof path, "%s/%s", scratch, name);
    return read_into(text, path);
}

const struct test_result *test_shell(const char *format, ...)
{
    static struct test_result result;
    static struct i4_text out;
    static struct i4_text err;
    struct i4_text command = {0};
    va_list arguments;
    require(*scratch);
    va_start(arguments, format);
    i4_text_add(&command, "exec </dev/null >\"$SCRATCH/out\" 2>\"$SCRATCH/err\"\n");
    i4_text_vprintf(&command, format, arguments);
    va_end(arguments);
    json_decref(result.json);
    result.status = run_shell(command.bytes);
    result.out = read_captured(&out, "out");
    result.err = read_captured(&err, "err");
    size_t last_line = out.length ? out.length - 1 : 0;
    while (last_line > 0 && result.out[last_line - 1] != '\n')
        last_line--;
    result.json = json_loads(result.out + last_line, 0, NULL);
    i4_text_free(&command);
    return &result;
}

static json_t *member(json_t *value, const char *path)
{
    while (value && *path) {
        char key[128];
        const size_t length = strcspn(path, ".");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_get(value, key);
        path += length + (path[length] == '.');
    }
    return value;
}

const char *test_json(const struct test_result *result, const char *path)
{
    static char *text;
    const json_t *value = member(result->json, path);
    free(text);
    text = value ? json_dumps(value, JSON_ENCODE_ANY) : NULL;
    return text ? text : "missing";
}

double test_json_number(const struct test_result *result, const char *path)
{
    const json_t *value = member(result->json, path);
    if (!json_is_number(value))
        test_fail_at(path, __FILE__, __LINE__);
    return json_number_value(value);
}

void test_write(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    require(file);
    const bool written = fputs(text, file) >= 0;
    require(fclose(file) == 0 && written);
}

const char *test_read(const char *path)
{
    static struct i4_text text;
    return read_into(&text, path);
}

const char *test_source_path(const char *relative)
{
    static char path[2048];
    const char *root = getenv("ILLIAC_ROOT");
    require(root);
    snprintf(path, sizeof path, "%s/%s", root, relative);
    return path;
}
