/* The debugger's answers as text. Each key of an answer that has a text form is one row of
 * `parts`, at the end of this file. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "commands/debug/reply.h"

enum { MAX_PICTURED = 4096, WIDEST_PICTURE = 64, WIDEST_MODES = 8, MAX_PRINTED = 1 << 14 };

struct reply {
    struct i4_request *request;
    const json_t *answer;
    const struct i4_machine *machine;
};

static bool has(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value) && !json_is_false(value);
}

static bool says(const json_t *object, const char *key, const char *text)
{
    return strcmp(i4_json_string_of(object, key), text) == 0;
}

/* ---- Lines and instructions ---- */

/* "line 8", or "lib.asm:8" outside the file that was assembled. */
static void show_where(struct i4_request *request, const json_t *at)
{
    i4_print(request, "%s%s%" PRIu64, has(at, "included") ? i4_json_string_of(at, "file") : "line",
             has(at, "included") ? ":" : " ", i4_json_count_of(at, "line"));
}

static void show_instruction(struct i4_request *request, const json_t *at, bool with_caller)
{
    show_where(request, at);
    if (with_caller && has(at, "outer_line"))
        i4_print(request, " (from line %" PRIu64 ")", i4_json_count_of(at, "outer_line"));
    i4_print(request, ": ");
    i4_print_styled(request, I4_STYLE_ACCENT, "%s", i4_json_string_of(at, "instruction"));
}

static void show_source_line(struct i4_request *request, uint64_t line, const char *text,
                             bool is_next, bool has_breakpoint)
{
    i4_print_styled(request, I4_STYLE_BAD, "%c", has_breakpoint ? '*' : ' ');
    i4_print_styled(request, I4_STYLE_GOOD, "%c", is_next ? '>' : ' ');
    i4_print_styled(request, I4_STYLE_DIM, "%4" PRIu64 " |", line);
    i4_print_styled(request, is_next ? I4_STYLE_BOLD : I4_STYLE_PLAIN, "%s%s", *text ? " " : "",
                    text);
    i4_print(request, "\n");
}

static void show_enabled(struct i4_request *request, uint64_t enabled, uint64_t pes)
{
    i4_print(request, "%" PRIu64 " of %" PRIu64 " PE%s enabled", enabled, pes, i4_plural(pes));
}

static void show_position(const struct reply *reply, const json_t *pes)
{
    struct i4_request *request = reply->request;
    const json_t *answer = reply->answer;
    const uint64_t step = i4_json_count_of(answer, "step");
    if (!has(answer, "instruction")) {
        i4_print_styled(request, I4_STYLE_GOOD, "The program halted after %" PRIu64 " step%s.",
                        step, i4_plural(step));
        i4_print(request, "\n");
        return;
    }
    i4_print_styled(request, I4_STYLE_BOLD, "Step %" PRIu64, step);
    i4_print(request, ", ");
    show_enabled(request, i4_json_count_of(answer, "enabled"), (uint64_t)json_integer_value(pes));
    i4_print(request, "\n");
    show_source_line(request,
                     i4_json_count_of(answer, has(answer, "outer_line") ? "outer_line" : "line"),
                     i4_json_string_of(answer, "text"), true, false);
    if (has(answer, "outer_line")) {
        i4_print(request, "         at ");
        show_instruction(request, answer, false);
        i4_print(request, "\n");
    }
}

static void show_listing(const struct reply *reply, const json_t *lines)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (i == 0 && has(line, "included"))
            i4_print_styled(reply->request, I4_STYLE_BOLD, "In %s\n",
                            i4_json_string_of(line, "file"));
        show_source_line(reply->request, i4_json_count_of(line, "line"),
                         i4_json_string_of(line, "text"), has(line, "next"),
                         has(line, "breakpoint"));
    }
}

static void show_calls(const struct reply *reply, const json_t *frames)
{
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        i4_print_styled(reply->request, I4_STYLE_DIM, "#%-3zu", i);
        if (has(frame, "line"))
            show_instruction(reply->request, frame, true);
        else
            i4_print(reply->request, "past the last instruction");
        i4_print(reply->request, "%s\n", has(frame, "trapped") ? " (trapped)" : "");
    }
}

/* ---- Words ---- */

static void show_element(struct i4_request *request, const json_t *word)
{
    const json_t *element = json_object_get(word, "element");
    if (element)
        i4_print_styled(request, I4_STYLE_DIM, " (%s[%" PRIu64 ",%" PRIu64 "])",
                        i4_json_string_of(element, "matrix"), i4_json_count_of(element, "row"),
                        i4_json_count_of(element, "column"));
}

static void show_name(struct i4_request *request, const json_t *word)
{
    if (has(word, "pe"))
        i4_print_styled(request, I4_STYLE_BOLD, "%s pe %" PRIu64, i4_json_string_of(word, "place"),
                        i4_json_count_of(word, "pe"));
    else
        i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(word, "place"));
    show_element(request, word);
}

static void show_number(struct i4_request *request, const json_t *word, const char *key)
{
    char text[I4_NUMBER_SIZE];
    snprintf(text, sizeof text, "%s_integer", key);
    const json_t *guess = json_object_get(word, text);
    const json_t *value = guess ? guess : json_object_get(word, key);
    if (json_is_integer(value))
        i4_print(request, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else
        i4_print(request, "%s",
                 json_is_string(value) ? json_string_value(value)
                                       : i4_float_format(json_real_value(value), text));
    if (guess)
        i4_print_styled(request, I4_STYLE_DIM, " (an integer)");
}

static void show_word(struct i4_request *request, const json_t *word)
{
    show_name(request, word);
    i4_print(request, " = ");
    show_number(request, word, "value");
}

static void show_bit_names(struct i4_request *request, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        i4_print_styled(request, I4_STYLE_DIM, "%s%s%s", i == 0 ? "  (" : " ",
                        json_string_value(json_array_get(names, i)),
                        i + 1 == json_array_size(names) ? ")" : "");
}

static void show_words(struct i4_request *request, const json_t *words, size_t count)
{
    for (size_t i = 0; i < json_array_size(words); i++) {
        const json_t *word = json_array_get(words, i);
        show_word(request, word);
        show_bit_names(request, json_object_get(word, "mode"));
        if (has(word, "disabled"))
            i4_print_styled(request, I4_STYLE_DIM, "  (disabled)");
        i4_print(request, "\n");
    }
    if (count > json_array_size(words))
        i4_print(request, "… and %zu more; name fewer PEs or rows\n",
                 count - json_array_size(words));
}

static void show_bit(struct i4_request *request, json_int_t bit, size_t across)
{
    i4_print_styled(request, bit ? I4_STYLE_GOOD : I4_STYLE_DIM, "%s%c",
                    across <= WIDEST_PICTURE / 2 ? " " : "", bit ? '1' : '.');
}

static void show_mode(struct i4_request *request, json_int_t mode, size_t across)
{
    char letters[] = "EeFfGHIJ";
    for (size_t bit = 0; bit < I4_BITS; bit++)
        if (!(mode >> (I4_BITS - 1 - bit) & 1))
            letters[bit] = '.';
    i4_print(request, "%s%s", across > 1 ? " " : "", letters);
}

/* One value for each PE, in the array's own rows where they are not too long. */
static void show_grid(const struct reply *reply, const char *title, const json_t *values,
                      bool are_modes)
{
    struct i4_request *request = reply->request;
    const size_t pes = json_array_size(values);
    const size_t shown = I4_MIN(pes, MAX_PICTURED);
    const size_t across = (size_t)I4_MIN(i4_json_count_of(reply->answer, "width"),
                                         are_modes ? WIDEST_MODES : WIDEST_PICTURE);
    i4_print(request, "\n");
    for (size_t pe = 0; pe < shown && across > 0; pe++) {
        if (pe % across == 0)
            i4_print_styled(request, I4_STYLE_DIM,
                            "  PE %*zu: ", snprintf(NULL, 0, "%zu", shown - 1), pe);
        (are_modes ? show_mode : show_bit)(request, json_integer_value(json_array_get(values, pe)),
                                           across);
        i4_print(request, "%s", (pe + 1) % across == 0 || pe + 1 == shown ? "\n" : "");
    }
    if (shown < pes)
        i4_print(request, "  … 'print %s pe K' shows any of the other %zu\n", title, pes - shown);
}

static size_t count_ones(const json_t *bits)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(bits); i++)
        count += json_integer_value(json_array_get(bits, i)) != 0;
    return count;
}

static void show_mask(const struct reply *reply, const json_t *bits)
{
    const uint64_t depth = i4_json_count_of(reply->answer, "mask_depth");
    show_enabled(reply->request, count_ones(bits), json_array_size(bits));
    if (depth)
        i4_print(reply->request, ", inside %" PRIu64 " WHERE%s", depth, i4_plural(depth));
    show_grid(reply, "mask", bits, false);
}

static void show_table(const struct reply *reply, const char *title, bool as_integers)
{
    struct i4_place place;
    struct i4_error error;
    if (!i4_place_parse(reply->machine, title, &place, &error)) {
        reply->request->out.failed = true;
        return;
    }
    if (as_integers) {
        i4_print_styled(reply->request, I4_STYLE_BOLD, "%s", title);
        place.type = I4_TYPE_INT;
    }
    i4_show_place(reply->request, reply->machine, as_integers ? ":int" : title, &place);
}

static void show_place(const struct reply *reply, const char *title, const json_t *place)
{
    struct i4_request *request = reply->request;
    const json_t *values = json_object_get(json_object_get(reply->answer, "dumps"), title);
    if (says(place, "form", "words")) {
        show_words(request, json_object_get(place, "words"), json_array_size(values));
    } else if (says(place, "form", "mask")) {
        show_mask(reply, values);
    } else if (says(place, "form", "bits")) {
        i4_print_styled(request, I4_STYLE_BOLD, "%s", title);
        i4_print(request, " is set in %zu of %zu PE%s", count_ones(values), json_array_size(values),
                 i4_plural(json_array_size(values)));
        show_grid(reply, title, values, false);
    } else if (says(place, "form", "modes")) {
        i4_print_styled(request, I4_STYLE_BOLD, "%s", title);
        i4_print_styled(request, I4_STYLE_DIM, "  (e is E1, f is F1; add :int for numbers)");
        show_grid(reply, title, values, true);
    } else {
        show_table(reply, title, says(place, "form", "integers"));
    }
}

static void show_places(const struct reply *reply, const json_t *places)
{
    const char *title = NULL;
    json_t *place = NULL;
    json_object_foreach ((json_t *)places, title, place)
        show_place(reply, title, place);
}

static void show_held(struct i4_request *request, const json_t *words)
{
    for (size_t i = 0; i < json_array_size(words); i++) {
        const json_t *word = json_array_get(words, i);
        i4_print(request, "  %s", i4_json_string_of(word, "name"));
        show_element(request, word);
        i4_print(request, " = ");
        show_number(request, word, "value");
        if (has(word, "changed") || has(word, "read"))
            i4_print_styled(request, I4_STYLE_ACCENT, "  (just %s)",
                            has(word, "changed") ? "changed" : "read");
        i4_print(request, "\n");
    }
}

static void show_pe(const struct reply *reply, const json_t *pe)
{
    const json_t *memory = json_object_get(pe, "memory");
    i4_print_styled(reply->request, I4_STYLE_BOLD, "PE %" PRIu64, i4_json_count_of(pe, "number"));
    i4_print(reply->request, ", %s", has(pe, "enabled") ? "enabled" : "disabled");
    show_bit_names(reply->request, json_object_get(pe, "mode"));
    i4_print(reply->request, "\n");
    show_held(reply->request, json_object_get(pe, "registers"));
    show_held(reply->request, memory);
    if (i4_json_count_of(pe, "rows_used") > json_array_size(memory))
        i4_print(reply->request, "  … and %" PRIu64 " more rows\n",
                 i4_json_count_of(pe, "rows_used") - json_array_size(memory));
}

/* ---- Moves and points ---- */

static void show_hit(struct i4_request *request, const json_t *answer)
{
    const json_t *change = json_object_get(answer, "change");
    const uint64_t words = i4_json_count_of(change, "words");
    i4_print_styled(request, I4_STYLE_ACCENT, "%s %" PRIu64, change ? "Watchpoint" : "Breakpoint",
                    i4_json_count_of(answer, "number"));
    if (change) {
        i4_print(request, ": ");
        show_name(request, change);
        i4_print(request, " %s from ",
                 i4_json_count_of(change, "step") > i4_json_count_of(answer, "step")
                     ? "is about to change"
                     : "changed");
        show_number(request, change, "before");
        i4_print(request, " to ");
        show_number(request, change, "after");
    }
    if (words > 1)
        i4_print(request, ", with %" PRIu64 " other word%s", words - 1, i4_plural(words - 1));
    i4_print(request, "\n");
}

static void show_reason(const struct reply *reply, const json_t *value)
{
    struct i4_request *request = reply->request;
    const char *reason = json_string_value(value);
    const json_t *fault = json_object_get(reply->answer, "fault");
    const uint64_t step = i4_json_count_of(reply->answer, "step");
    if (has(reply->answer, "number")) {
        show_hit(request, reply->answer);
    } else if (strcmp(reason, "fault") == 0) {
        i4_print_styled(request, I4_STYLE_BAD, "Fault (%s):", i4_json_string_of(fault, "kind"));
        i4_print(request, " %s\n", i4_json_string_of(fault, "message"));
    } else if (strcmp(reason, "limit") == 0) {
        i4_print(request, "This is the limit of %" PRIu64 " step%s; --max-steps sets it.\n", step,
                 i4_plural(step));
    } else if (strcmp(reason, "interrupted") == 0) {
        i4_print(request, "Interrupted.\n");
    } else if (strcmp(reason, "start") == 0) {
        i4_print(request, "This is the start of the run.\n");
    }
}

/* Of very long output, only the last lines are shown. */
static void show_printed(const struct reply *reply, const json_t *printed)
{
    const char *whole = json_string_value(printed);
    const char *start = whole;
    if (json_string_length(printed) > MAX_PRINTED) {
        start += json_string_length(printed) - MAX_PRINTED;
        start += strcspn(start, "\n");
        start += *start == '\n';
        i4_print_styled(reply->request, I4_STYLE_DIM,
                        "… 'output' shows the %" PRIu64 " bytes printed before this\n",
                        i4_json_count_of(reply->answer, "printed_before") +
                            (uint64_t)(start - whole));
    }
    i4_print(reply->request, "%s", start);
}

static void show_point(const struct reply *reply, const json_t *point)
{
    struct i4_request *request = reply->request;
    const bool watch = has(point, "watch");
    i4_print_styled(request, I4_STYLE_ACCENT, "%s %" PRIu64, watch ? "Watchpoint" : "Breakpoint",
                    i4_json_count_of(point, "number"));
    i4_print(request, " %s %s", watch ? "on" : "at", i4_json_string_of(point, "watch"));
    if (!watch)
        show_where(request, point);
    if (has(point, "condition"))
        i4_print(request, " if %s", i4_json_string_of(point, "condition"));
    i4_print(request, "%s\n", has(point, "enabled") ? "" : " (disabled)");
}

static void show_points(const struct reply *reply, const json_t *points)
{
    if (json_array_size(points) == 0)
        i4_print(reply->request, "There are no breakpoints or watchpoints.\n");
    for (size_t i = 0; i < json_array_size(points); i++)
        show_point(reply, json_array_get(points, i));
}

/* ---- why ---- */

static void show_flow(struct i4_request *request, const json_t *link)
{
    const json_t *from = json_object_get(link, "from");
    if (!from) {
        i4_print(request, "written");
        return;
    }
    i4_print(request, "%s %s %s", i4_json_string_of(link, "how"),
             says(link, "how", "computed") ? "with" : "from", i4_json_string_of(from, "place"));
    if (has(from, "pe") && (says(link, "how", "routed") ||
                            !json_equal(json_object_get(from, "pe"), json_object_get(link, "pe"))))
        i4_print(request, " of PE %" PRIu64, i4_json_count_of(from, "pe"));
}

static void show_link(struct i4_request *request, const json_t *link)
{
    const json_t *masked = json_object_get(link, "masked");
    show_word(request, link);
    if (has(link, "bank"))
        i4_print_styled(request, I4_STYLE_DIM, "  (bank %" PRIu64 ")",
                        i4_json_count_of(link, "bank"));
    if (masked) {
        i4_print(request, "\n  the PE was disabled at step %" PRIu64 ", ",
                 i4_json_count_of(masked, "step"));
        show_instruction(request, masked, true);
    }
    i4_print(request, "\n  ");
    if (says(link, "how", "initial")) {
        i4_print(request, "not written since the start");
    } else if (says(link, "how", "set")) {
        i4_print(request, "set by you at step %" PRIu64, i4_json_count_of(link, "step"));
    } else {
        show_flow(request, link);
        i4_print(request, " at step %" PRIu64 ", ", i4_json_count_of(link, "step"));
        show_instruction(request, link, true);
    }
    i4_print(request, "\n");
}

static void show_chain(const struct reply *reply, const json_t *links)
{
    for (size_t i = 0; i < json_array_size(links); i++)
        show_link(reply->request, json_array_get(links, i));
}

/* ---- info, and the rest ---- */

static void show_registers(const struct reply *reply, const json_t *control)
{
    struct i4_request *request = reply->request;
    const json_t *acars = json_object_get(control, "acars");
    const json_t *buffer = json_object_get(control, "buffer");
    for (size_t n = 0; n < json_array_size(acars); n++) {
        const json_t *fields = json_array_get(json_object_get(control, "fields"), n);
        i4_print_styled(request, I4_STYLE_BOLD, "ACAR%zu", n);
        i4_print(request, " = %s", json_string_value(json_array_get(acars, n)));
        i4_print_styled(request, I4_STYLE_DIM,
                        "  (increment %" PRId64 ", limit %" PRId64 ", index %" PRId64 ")",
                        (int64_t)json_integer_value(json_object_get(fields, "increment")),
                        (int64_t)json_integer_value(json_object_get(fields, "limit")),
                        (int64_t)json_integer_value(json_object_get(fields, "index")));
        i4_print(request, "\n");
    }
    for (size_t n = 0; n < json_array_size(buffer); n++) {
        const uint64_t word = strtoull(json_string_value(json_array_get(buffer, n)), NULL, 16);
        if (word == 0)
            continue;
        i4_print_styled(request, I4_STYLE_BOLD, "$D%zu", n);
        i4_print(request, " = %" PRId64 "\n", (int64_t)word);
    }
    i4_print(request, "Call depth %" PRIu64 ", WHERE depth %" PRIu64 ", traps %s",
             i4_json_count_of(control, "call_depth"), i4_json_count_of(control, "mask_depth"),
             has(control, "traps") ? "on" : "off");
    if (has(control, "handler"))
        i4_print(request, " (%s)", i4_json_string_of(control, "handler"));
    i4_print(request, "\n");
}

static void show_history(const struct reply *reply, const json_t *history)
{
    struct i4_request *request = reply->request;
    const json_t *edits = json_object_get(history, "edits");
    const uint64_t checkpoints = i4_json_count_of(history, "checkpoints");
    i4_print(request, "At step %" PRIu64 " of the %" PRIu64 " run so far\n",
             i4_json_count_of(reply->answer, "step"), i4_json_count_of(history, "furthest"));
    i4_print(request, "%" PRIu64 " checkpoint%s, in %.1f of %.1f MB\n", checkpoints,
             i4_plural(checkpoints), (double)i4_json_count_of(history, "bytes") / (1 << 20),
             (double)i4_json_count_of(history, "cap") / (1 << 20));
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const json_t *edit = json_array_get(edits, i);
        const uint64_t words = i4_json_count_of(edit, "words");
        i4_print(request, "At step %" PRIu64 " you set ", i4_json_count_of(edit, "step"));
        show_word(request, edit);
        if (words > 1)
            i4_print(request, ", and %" PRIu64 " other word%s", words - 1, i4_plural(words - 1));
        i4_print(request, "\n");
    }
}

static void show_symbol(struct i4_request *request, const json_t *symbol)
{
    const json_t *shape = json_object_get(symbol, "shape");
    const uint64_t size = i4_json_count_of(symbol, "size");
    const char *unit = says(symbol, "space", "rows") ? "row" : "shared word";
    i4_print_styled(request, I4_STYLE_BOLD, "%s", i4_json_string_of(symbol, "name"));
    if (says(symbol, "space", "code")) {
        i4_print(request, ": a label, at instruction %" PRIu64 "\n",
                 i4_json_count_of(symbol, "address"));
        return;
    }
    i4_print(request, ": %s, ", i4_json_string_of(symbol, "type"));
    if (json_is_array(shape))
        i4_print(request, "%" JSON_INTEGER_FORMAT "x%" JSON_INTEGER_FORMAT ", in ",
                 json_integer_value(json_array_get(shape, 0)),
                 json_integer_value(json_array_get(shape, 1)));
    i4_print(request, "%" PRIu64 " %s%s from %s %" PRIu64 "\n", size, unit, i4_plural(size), unit,
             i4_json_count_of(symbol, "address"));
}

static void show_symbols(const struct reply *reply, const json_t *symbols)
{
    if (json_array_size(symbols) == 0)
        i4_print(reply->request, "The program has no names.\n");
    for (size_t i = 0; i < json_array_size(symbols); i++)
        show_symbol(reply->request, json_array_get(symbols, i));
}

static void show_stats(const struct reply *reply, const json_t *stats)
{
    i4_show_stats(reply->request, json_object_get(reply->answer, "machine"), stats);
}

static void show_output(const struct reply *reply, const json_t *output)
{
    i4_print(reply->request, "%s",
             json_string_length(output) ? json_string_value(output)
                                        : "The program has printed nothing.\n");
}

static void show_saved(const struct reply *reply, const json_t *path)
{
    i4_print(reply->request, "Saved to %s\n", json_string_value(path));
}

static void show_help(const struct reply *reply, const json_t *help)
{
    i4_print(reply->request, "%s", json_string_value(help));
}

static const struct {
    const char *key;
    void (*show)(const struct reply *reply, const json_t *value);
} parts[] = {
    {"printed", show_printed},  {"reason", show_reason},      {"pes", show_position},
    {"places", show_places},    {"mask", show_mask},          {"pe", show_pe},
    {"breakpoint", show_point}, {"breakpoints", show_points}, {"source", show_listing},
    {"why", show_chain},        {"frames", show_calls},       {"registers", show_registers},
    {"history", show_history},  {"symbols", show_symbols},    {"stats", show_stats},
    {"output", show_output},    {"help", show_help},          {"saved", show_saved},
};

void i4_debug_render(struct i4_request *request, const json_t *answer,
                     const struct i4_machine *machine)
{
    const struct reply reply = {request, answer, machine};
    for (size_t i = 0; i < I4_COUNT(parts) && !i4_json_lost_memory(); i++)
        if (has(answer, parts[i].key))
            parts[i].show(&reply, json_object_get(answer, parts[i].key));
}

void i4_debug_add_text(struct i4_text *out, const struct i4_console *console)
{
    struct i4_request request = {.answer = json_object(), .out = *out};
    i4_debug_answer_position(&request, console->debugger);
    i4_debug_answer(&request, console);
    i4_debug_render(&request, request.answer, console->debugger->machine);
    json_decref(request.answer);
    *out = request.out;
}
