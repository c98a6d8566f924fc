/* "dumps" written straight from the machine: as jansson's values they would take eight times the
 * memory that the words do. */
#include <stdio.h>
#include <stdlib.h>

#include "commands/program.h"

struct dump {
    struct i4_text key; /* in JSON */
    struct i4_place place;
};

/* All that can fail is done here, before anything is printed. */
static bool prepare(json_t *names, const struct i4_machine *machine, struct dump *dump)
{
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at), dump++) {
        const char *name = json_object_iter_key(at);
        json_t *key = i4_json_text(name);
        struct i4_error error;
        i4_json_format(key, &dump->key);
        json_decref(key);
        if (dump->key.failed || !i4_place_parse(machine, name, &dump->place, &error))
            return false;
    }
    return true;
}

static void print_dump(const struct i4_machine *machine, const struct dump *dump)
{
    printf("%s: [", dump->key.bytes);
    for (size_t i = 0; i < dump->place.words && !ferror(stdout); i++) {
        char text[I4_NUMBER_SIZE];
        fputs(i ? ", " : "", stdout);
        fputs(i4_json_word_text(i4_place_get(machine, &dump->place, i), dump->place.type, text),
              stdout);
    }
    fputs("]", stdout);
}

void i4_stream_dumps(struct i4_request *request, const struct i4_machine *machine,
                     enum i4_exit status)
{
    json_t *names = json_object_get(request->answer, "dumps");
    const size_t count = json_object_size(names);
    if (count == 0)
        return;
    struct dump *dumps = calloc(count, sizeof *dumps);
    request->out.failed |= !dumps || !prepare(names, machine, dumps);
    json_object_del(request->answer, "dumps");
    if (dumps && i4_begin_answer(request, status)) {
        for (size_t i = 0; i < count; i++) {
            fputs(i ? ", " : ", \"dumps\": {", stdout);
            print_dump(machine, &dumps[i]);
        }
        fputs("}}\n", stdout);
    }
    for (size_t i = 0; dumps && i < count; i++)
        i4_text_free(&dumps[i].key);
    free(dumps);
}
