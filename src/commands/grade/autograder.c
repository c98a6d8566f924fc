/* illiac lab gradescope */
#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/store.h"
#include "commands/grade/grade.h"
#include "grade/archive.h"

enum { MAX_PACKED_BYTES = 256 << 20 };

static const struct i4_option options[] = {
    {"output", "OUT.zip", "the file to write (default autograder.zip)", 'o'},
    {"binary", "FILE", "a static illiac for Linux (default: illiac-static, beside this one)", 0},
    {"seed", "S", "draw the inputs from this seed, in place of the lab's", 0},
    {0},
};

/* Gradescope runs setup.sh once, to build its image. Failing there is better than failing for each
 * student. The tests set AUTOGRADER to a folder of their own. */
static void add_script(struct i4_text *out, const struct i4_lab *lab, bool is_setup)
{
    i4_text_add(out, "#!/usr/bin/env bash\nset -eu\ncd \"${AUTOGRADER:-/autograder}\"\n");
    i4_text_printf(out, "%ssource/illiac grade source/lab/",
                   is_setup ? "chmod +x source/illiac\n" : "mkdir -p results\n");
    i4_add_shell_word(out, i4_path_name(lab->path));
    i4_text_printf(out, " --seed %" PRIu64, lab->seed);
    if (is_setup) {
        i4_text_add(out, " source/lab/");
        i4_add_shell_word(out, lab->reference);
    } else {
        i4_text_add(out, " submission --student-folders \\\n    --gradescope results/results.json");
    }
    i4_text_add(out, "\n");
}

static uint64_t little_endian(const struct i4_text *bytes, uint64_t offset, size_t size)
{
    uint64_t value = 0;
    while (offset < bytes->length && size <= bytes->length - offset && size-- > 0)
        value = value << 8 | (unsigned char)bytes->bytes[offset + size];
    return value;
}

/* A 64-bit ELF program for x86-64, none of whose segments names a dynamic loader. */
static bool is_static_linux(const struct i4_text *binary)
{
    enum {
        MACHINE = 18,
        X86_64 = 62,
        SEGMENTS = 32,
        SEGMENT_SIZE = 54,
        SEGMENT_COUNT = 56,
        INTERPRETER = 3
    };
    if (strncmp(i4_text_string(binary), "\177ELF\2", 5) != 0 ||
        little_endian(binary, MACHINE, 2) != X86_64)
        return false;
    for (uint64_t i = 0; i < little_endian(binary, SEGMENT_COUNT, 2); i++)
        if (little_endian(binary,
                          little_endian(binary, SEGMENTS, 8) +
                              i * little_endian(binary, SEGMENT_SIZE, 2),
                          4) == INTERPRETER)
            return false;
    return true;
}

static bool find_binary(struct i4_text *binary, struct i4_error *error)
{
    char *self = i4_scope()->no_disk ? NULL : i4_host_own_path();
    const char *const names[] = {"illiac-static", self ? i4_path_name(self) : ""};
    bool found = false;
    for (size_t i = 0; self && !found && i < I4_COUNT(names); i++) {
        struct i4_text path = {0};
        i4_text_truncate(binary, 0);
        i4_path_add_beside(&path, self, names[i]);
        found = i4_file_read(i4_text_string(&path), MAX_PACKED_BYTES, "a program", binary, error) &&
                is_static_linux(binary);
        i4_text_free(&path);
    }
    free(self);
    return found ||
           i4_fail(error,
                   "Gradescope needs a static illiac for Linux on x86-64. Each release bundle has "
                   "one, illiac-static; name it with --binary");
}

static bool pack_binary(struct i4_request *request, struct i4_store *store, struct i4_error *error)
{
    const char *path = i4_option_value(request, "binary");
    struct i4_text binary = {0};
    bool good = path ? i4_file_read(path, MAX_PACKED_BYTES, "a program", &binary, error)
                     : find_binary(&binary, error);
    if (good && !is_static_linux(&binary))
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_WARNING,
                           (struct i4_location){.file = path},
                           "this is not a static program for Linux on x86-64, so Gradescope may be "
                           "unable to run it");
    good = good && (i4_store_put(store, "illiac", &binary) || i4_fail_memory(error));
    i4_text_free(&binary);
    return good;
}

static bool pack_lab_file(const struct i4_lab *lab, const char *path, struct i4_store *store,
                          struct i4_error *error)
{
    const size_t folder = (size_t)(i4_path_name(lab->path) - lab->path);
    struct i4_text name = {0};
    struct i4_text contents = {0};
    i4_text_add(&name, "lab/");
    if (strncmp(path, lab->path, folder) == 0 && !i4_host_is_absolute(path + folder))
        i4_path_add_normal(&name, path + folder);
    const bool good =
        (!name.failed || i4_fail_memory(error)) &&
        ((name.length > strlen("lab/") && strncmp(name.bytes, "lab/../", 7) != 0) ||
         i4_fail(error, "the lab uses %s; move it into the lab's folder, so that it can be packed",
                 path)) &&
        i4_file_read(path, MAX_PACKED_BYTES, "a file of the lab", &contents, error) &&
        (i4_store_put(store, name.bytes, &contents) || i4_fail_memory(error));
    i4_text_free(&contents);
    i4_text_free(&name);
    return good;
}

static bool pack(struct i4_request *request, const struct i4_lab *lab, struct i4_store *store,
                 struct i4_error *error)
{
    for (int is_setup = 0; is_setup < 2; is_setup++) {
        struct i4_text script = {0};
        add_script(&script, lab, is_setup);
        const bool good = !script.failed &&
                          i4_store_put(store, is_setup ? "setup.sh" : "run_autograder", &script);
        i4_text_free(&script);
        if (!good)
            return i4_fail_memory(error);
    }
    for (size_t i = 0; i < lab->paths.count; i++)
        if (!pack_lab_file(lab, lab->paths.items[i], store, error))
            return false;
    return pack_binary(request, store, error);
}

static enum i4_exit run(struct i4_request *request)
{
    const char *output =
        i4_option_value(request, "output") ? i4_option_value(request, "output") : "autograder.zip";
    struct i4_lab lab = {0};
    struct i4_store store = {0};
    struct i4_error error;
    enum i4_exit status =
        i4_path_has_suffix(output, ".zip")
            ? i4_request_open_lab(request, request->arguments[0], &lab)
            : i4_refuse(request, "--output: the name must end in .zip: %s", output);
    if (status == I4_EXIT_OK && !(pack(request, &lab, &store, &error) &&
                                  i4_archive_write(output, store.items, store.count, &error)))
        status = i4_request_fail(request, &error);
    if (status == I4_EXIT_OK) {
        json_t *names = json_array();
        for (size_t i = 0; i < store.count; i++)
            json_array_append_new(names, i4_json_text(store.items[i].name));
        i4_answer_set(request, "file", i4_json_text(output));
        i4_answer_set(request, "contents", names);
        i4_answer_set(request, "points", json_real(lab.points));
    }
    i4_store_free(&store);
    i4_lab_free(&lab);
    return status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    i4_print(request,
             "Wrote %s. Upload it as the autograder of a programming assignment of %.6g points.\n",
             i4_json_string_of(answer, "file"), i4_json_float_of(answer, "points"));
}

const struct i4_command i4_lab_gradescope_command = {
    .name = "gradescope",
    .arguments = "LAB.json",
    .summary = "pack a lab as a Gradescope autograder",
    .details = "The zip holds setup.sh, run_autograder, the lab's files and illiac itself.",
    .example = "illiac lab gradescope lab.json --seed 80417 -o autograder.zip",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {options},
    .run = run,
    .render = render,
};
