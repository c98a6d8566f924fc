/* The commands that look at the machine or the source, and `set`. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "debug/commands.h"

enum { LINES_LISTED = 10, LINES_BEFORE = 4 };

static bool show_values(const struct i4_call *call, const char *place, const char *title)
{
    call->reply->kind = I4_REPLY_VALUES;
    i4_text_add(&call->reply->text, title);
    return i4_selection_parse(call->machine, place, &call->reply->selection, call->error);
}

bool i4_command_print(const struct i4_call *call)
{
    return show_values(call, call->words, call->typed);
}

static size_t find_display(const struct i4_console *console, const char *title)
{
    size_t i = 0;
    while (i < console->display_count && i4_strcasecmp(console->displays[i].title, title) != 0)
        i++;
    return i;
}

bool i4_command_display(const struct i4_call *call)
{
    struct i4_console *console = call->console;
    if (!i4_command_print(call))
        return false;
    if (find_display(console, call->words) < console->display_count)
        return true;
    if (console->display_count == I4_MAX_DISPLAYS)
        return i4_fail(call->error, "there may be at most %d displays", I4_MAX_DISPLAYS);
    char *title = strdup(call->words);
    if (title)
        console->displays[console->display_count++] =
            (struct i4_display){title, call->reply->selection};
    return title || i4_fail_memory(call->error);
}

bool i4_command_undisplay(const struct i4_call *call)
{
    struct i4_console *console = call->console;
    const size_t named = find_display(console, call->words);
    size_t kept = 0;
    if (*call->words && named == console->display_count)
        return i4_fail(call->error, "'%s' is not on display", call->words);
    for (size_t i = 0; i < console->display_count; i++) {
        if (*call->words && i != named)
            console->displays[kept++] = console->displays[i];
        else
            free(console->displays[i].title);
    }
    console->display_count = kept;
    return true;
}

/* `words` has room for as many values as the text can hold. */
static bool read_values(const struct i4_call *call, char *text, uint64_t *words, size_t *count)
{
    const struct i4_selection *selection = &call->reply->selection;
    const size_t wanted = i4_selection_count(call->machine, selection);
    char *rest = NULL;
    for (const char *word = strtok_r(text, " ,", &rest); word; word = strtok_r(NULL, " ,", &rest))
        if (!i4_selection_read_value(selection, word, &words[(*count)++], call->error))
            return false;
    return *count == 1 || (*count == wanted && wanted > 0) ||
           i4_fail(call->error, "there are %zu values for %zu word%s; give one, or one for each",
                   *count, wanted, i4_plural(wanted));
}

static bool check_room(const struct i4_call *call)
{
    const struct i4_machine *machine = call->machine;
    const struct i4_selection *selection = &call->reply->selection;
    uint64_t bytes = machine->touched_bytes;
    if (selection->place.kind != I4_PLACE_ROWS)
        return true;
    for (size_t i = i4_selection_span(machine, selection); i-- > 0;)
        if (!(machine->row_flags[selection->place.address + i] & I4_ROW_TOUCHED))
            bytes += machine->config.pes * sizeof(uint64_t);
    return bytes <= machine->max_bytes ||
           i4_fail(call->error,
                   "those rows would pass the limit of %" PRIu64 " bytes; raise --max-memory",
                   machine->max_bytes);
}

/* `print` shows such words as integers, so a user could well think that `set` writes one. */
static bool check_type(const struct i4_call *call)
{
    return !i4_selection_seems_integer(call->machine, &call->reply->selection) ||
           i4_fail(call->error,
                   "%s seems to hold integers; add :int or :float to the register's name",
                   call->words);
}

bool i4_command_set(const struct i4_call *call)
{
    char *equals = strchr(call->words, '=');
    if (!equals || equals == call->words || !equals[1])
        return i4_fail(call->error, "write: set PLACE [pe K] = VALUE");
    equals[equals[-1] == ' ' ? -1 : 0] = '\0';
    if (!show_values(call, call->words, call->words) || !check_type(call) || !check_room(call))
        return false;
    size_t count = 0;
    char *values = equals + 1;
    uint64_t *words = calloc(strlen(values), sizeof *words);
    const bool good = (words || i4_fail_memory(call->error)) &&
                      read_values(call, values, words, &count) &&
                      i4_history_edit(call->debugger->history, &call->reply->selection, words,
                                      count, call->error);
    free(words);
    return good;
}

static bool read_one_word(const struct i4_call *call, struct i4_selection *word)
{
    struct i4_selection selection;
    if (!i4_selection_parse(call->machine, call->words, &selection, call->error))
        return false;
    if (i4_selection_span(call->machine, &selection) != 1)
        return i4_fail(call->error, "why needs one %s; add +k to the name",
                       selection.place.kind == I4_PLACE_SHARED ? "word" : "row");
    if (i4_selection_count(call->machine, &selection) != 1)
        return i4_fail(call->error, "why needs one PE; write: why %s pe K", call->words);
    *word = i4_selection_word(call->machine, &selection, 0);
    return true;
}

/* The first interrupt ends the search, and only a second one the way back to the present. */
void i4_console_why(struct i4_console *console, const struct i4_selection *word)
{
    const struct i4_machine *machine = console->debugger->machine;
    struct i4_reply *reply = &console->reply;
    const uint64_t present = machine->counters.steps;
    const bool faulted = machine->control.status == I4_FAULTED;
    reply->event = i4_why(console->debugger, word, &reply->chain);
    if (console->interrupt)
        atomic_store(console->interrupt, false);
    const enum i4_event event = i4_debugger_return(console->debugger, present + faulted);
    if (machine->counters.steps != present)
        reply->event = event;
    reply->kind = reply->event == I4_EVENT_ARRIVED ? I4_REPLY_WHY : I4_REPLY_MOVED;
    reply->output_from = machine->output.length;
}

bool i4_command_why(const struct i4_call *call)
{
    struct i4_selection word;
    if (!read_one_word(call, &word))
        return false;
    i4_console_why(call->console, &word);
    return true;
}

/* Fills in the source and the first line. */
static bool find_listing(const struct i4_call *call, bool from_there, struct i4_lines *lines)
{
    const struct i4_program *program = call->machine->program;
    const struct i4_lines *listed = &call->console->listed;
    struct i4_breakpoint point = {.line = program->sources[0].line_count};
    if (!*call->words && listed->last) {
        const struct i4_source *source = &program->sources[listed->source];
        *lines = (struct i4_lines){listed->source, listed->last + 1, 0};
        return lines->first <= source->line_count ||
               i4_fail(call->error, "%s ends at line %" PRIu32 "; 'list 1' starts again",
                       source->name, source->line_count);
    }
    if ((*call->words || call->machine->control.pc < program->length) &&
        !i4_command_read_location(call, call->words, &point))
        return false;
    const uint32_t before = from_there ? 0 : LINES_BEFORE;
    *lines = (struct i4_lines){point.source, point.line > before ? point.line - before : 1, 0};
    return true;
}

bool i4_command_list(const struct i4_call *call)
{
    struct i4_lines *lines = &call->reply->lines;
    char *comma = strchr(call->words, ',');
    if (comma)
        comma[comma > call->words && comma[-1] == ' ' ? -1 : 0] = '\0';
    if (!find_listing(call, comma != NULL, lines))
        return false;
    uint64_t last = lines->first + LINES_LISTED - 1;
    if (comma && !i4_count_parse(comma + 1 + (comma[1] == ' '), lines->first, UINT32_MAX, &last,
                                 call->error))
        return false;
    const uint32_t count = call->machine->program->sources[lines->source].line_count;
    lines->last = (uint32_t)I4_MIN(last, count);
    call->console->listed = *lines;
    call->reply->kind = I4_REPLY_SOURCE;
    return true;
}

bool i4_command_save(const struct i4_call *call)
{
    const char *equals = strchr(call->typed, '=');
    if (!equals)
        return i4_fail(call->error, "write: save PLACE=FILE");
    call->reply->kind = I4_REPLY_SAVE;
    i4_text_printf(&call->reply->text, "%.*s=%s", (int)(equals - call->typed), call->typed,
                   equals + 1 + strspn(equals + 1, " "));
    return true;
}

static bool choose_pe(const struct i4_call *call, const char *number)
{
    uint64_t pe = 0;
    if (!*number)
        return i4_fail(call->error, "a PE number is missing after 'pe'");
    if (!i4_count_parse(number + 1, 0, call->machine->config.pes - 1, &pe, call->error))
        return false;
    call->reply->selection.pe = (int32_t)pe;
    return true;
}

bool i4_command_info(const struct i4_call *call)
{
    const size_t length = strcspn(call->words, " ");
    for (const struct i4_info_subject *subject = i4_info_subjects; subject->name; subject++) {
        if (i4_strncasecmp(subject->name, call->words, length) != 0)
            continue;
        call->reply->kind = subject->shows;
        if (subject->shows == I4_REPLY_PE)
            return choose_pe(call, call->words + length);
        if (!call->words[length])
            return true;
    }
    return i4_fail(call->error,
                   "info knows breakpoints, registers, symbols, history and pe K, but not '%s'",
                   call->words);
}
