/* What `run` shows when no --dump says what to show. */
#include <inttypes.h>

#include "commands/run/run.h"

/* A name with more words than this is only mentioned. */
enum { MAX_WORDS_SHOWN = 1024 };

/* The part of a name that the program wrote, if it has no size of its own; else all of it. */
static bool written_part(const struct i4_machine *machine, const struct i4_symbol *symbol,
                         struct i4_symbol *part)
{
    const bool shared = symbol->space == I4_SPACE_SHARED;
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (uint32_t at = symbol->address; at < symbol->address + symbol->size; at++) {
        if ((shared ? machine->page_flags[at / I4_SHARED_PAGE] : machine->row_flags[at]) &
            I4_ROW_WRITTEN) {
            first = I4_MIN(first, at);
            last = at;
        }
    }
    *part = *symbol;
    if (symbol->implicit && first <= last) {
        part->address = first;
        part->size = last - first + 1;
    }
    return first <= last;
}

void i4_run_show_written(struct i4_request *request, const struct i4_machine *machine)
{
    const struct i4_program *program = machine->program;
    struct i4_text title = {0};
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        const struct i4_symbol *symbol = &program->symbols[i];
        struct i4_symbol part;
        if (symbol->space == I4_SPACE_CODE || !written_part(machine, symbol, &part))
            continue;
        const struct i4_place place = i4_place_of(machine, &part);
        i4_text_truncate(&title, 0);
        i4_text_add(&title, symbol->name);
        if (part.address != symbol->address)
            i4_text_printf(&title, "+%" PRIu32, part.address - symbol->address);
        if (place.words <= MAX_WORDS_SHOWN)
            i4_show_place(request, machine, i4_text_string(&title), &place);
        else
            i4_print(request, "%s: %zu words; --dump or --save gives them\n",
                     i4_text_string(&title), place.words);
    }
    if (title.length == 0 && machine->output.length == 0 && machine->control.status == I4_HALTED)
        i4_print_styled(request, I4_STYLE_DIM,
                        "The program wrote no named row; --dump RGA shows a register.\n");
    request->out.failed |= title.failed;
    i4_text_free(&title);
}
