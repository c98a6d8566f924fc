/* A machine's state, as text and as JSON. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "commands/program.h"

/* Shared words are shown a line of banks at a time, if that is no wider than this. */
enum { MAX_BANKS_SHOWN = 32, WORDS_PER_LINE = 8, MAX_PICTURED = 64 };
enum { MAX_LINE_WIDTH = 100, ROUNDED_DIGITS = 6 };

static int digits_of(size_t number)
{
    return snprintf(NULL, 0, "%zu", number);
}

/* How the values of a place are written. */
struct format {
    bool rounded;
    int width;
    bool has_subnormal; /* which is what a small integer looks like as a float */
};

static const char *value_text(const struct i4_machine *machine, const struct i4_place *place,
                              size_t index, bool rounded, char text[I4_NUMBER_SIZE])
{
    const uint64_t word = i4_place_get(machine, place, index);
    if (!rounded || isnan(i4_word_float(word)))
        return i4_word_format(word, place->type, text);
    snprintf(text, I4_NUMBER_SIZE, "%.*g", ROUNDED_DIGITS, i4_word_float(word));
    return text;
}

static struct format measure(const struct i4_machine *machine, const struct i4_place *place,
                             bool rounded)
{
    struct format format = {.rounded = rounded, .width = 1};
    for (size_t i = 0; i < place->words; i++) {
        char text[I4_NUMBER_SIZE];
        const int width = (int)strlen(value_text(machine, place, i, rounded, text));
        format.width = I4_MAX(width, format.width);
        format.has_subnormal |=
            fpclassify(i4_word_float(i4_place_get(machine, place, i))) == FP_SUBNORMAL;
    }
    return format;
}

/* Floats are exact unless that would make the lines too long to read. */
static struct format choose_format(struct i4_request *request, const struct i4_machine *machine,
                                   const struct i4_place *place, size_t across)
{
    struct format format = measure(machine, place, false);
    if (place->type != I4_TYPE_FLOAT)
        return format;
    if (format.width > 2 * ROUNDED_DIGITS && across * (size_t)(format.width + 2) > MAX_LINE_WIDTH) {
        format = measure(machine, place, true);
        i4_print_styled(request, I4_STYLE_DIM, "  (to %d digits; --json and --save are exact)",
                        ROUNDED_DIGITS);
    }
    if (format.has_subnormal)
        i4_print_styled(request, I4_STYLE_DIM, "  (if these are integers, add :int)");
    return format;
}

static void show_line(struct i4_request *request, const struct i4_machine *machine,
                      const struct i4_place *place, size_t first, size_t count,
                      struct format format)
{
    for (size_t i = first;
         i < first + count && i < place->words && i4_request_flush_if_long(request); i++) {
        char text[I4_NUMBER_SIZE];
        i4_text_printf(&request->out, "  %*s", format.width,
                       value_text(machine, place, i, format.rounded, text));
    }
    i4_text_add(&request->out, "\n");
}

static void show_word(struct i4_request *request, const struct i4_machine *machine,
                      const struct i4_place *place)
{
    char number[I4_NUMBER_SIZE];
    const uint64_t word = i4_place_get(machine, place, 0);
    i4_print(request, " = %s", i4_word_format(word, place->type, number));
    if (place->kind == I4_PLACE_ACAR && place->type != I4_TYPE_FLOAT)
        i4_print_styled(request, I4_STYLE_DIM,
                        "  (increment %" PRId32 ", limit %" PRId32 ", index %" PRId32 ")",
                        i4_acar_increment(word), i4_acar_limit(word), i4_acar_index(word));
    i4_print(request, "\n");
}

static void show_matrix(struct i4_request *request, const struct i4_machine *machine,
                        const struct i4_place *place)
{
    const struct i4_dimensions shape = place->shape;
    i4_print_styled(request, I4_STYLE_DIM, "  (%" PRIu32 "x%" PRIu32 ")", shape.rows,
                    shape.columns);
    const struct format format = choose_format(request, machine, place, shape.columns);
    i4_print(request, "\n");
    for (size_t row = 0; row < shape.rows; row++) {
        i4_print_styled(request, I4_STYLE_DIM, "  %*zu:", digits_of(shape.rows - 1), row);
        show_line(request, machine, place, row * shape.columns, shape.columns, format);
    }
}

void i4_show_place(struct i4_request *request, const struct i4_machine *machine, const char *title,
                   const struct i4_place *place)
{
    const struct i4_config *config = &machine->config;
    const bool shared = place->kind == I4_PLACE_SHARED;
    i4_print_styled(request, I4_STYLE_BOLD, "%s", title);
    if (place->shape.rows) {
        show_matrix(request, machine, place);
        return;
    }
    if (!shared && !i4_place_is_spread(place)) {
        show_word(request, machine, place);
        return;
    }
    /* The rows of a matrix on a few PEs read best as one line each. */
    const bool many = !shared && place->words > config->pes;
    const bool by_rows = many && config->pes <= 2 * WORDS_PER_LINE;
    const size_t across = shared
                              ? (config->banks <= MAX_BANKS_SHOWN ? config->banks : WORDS_PER_LINE)
                          : by_rows ? config->pes
                                    : config->width;
    const size_t period = shared || by_rows ? place->words : config->pes;
    const struct format format = choose_format(request, machine, place, across);
    i4_print(request, "\n");
    for (size_t i = 0; i < place->words; i += across) {
        if (many && !by_rows && i % period == 0)
            i4_print_styled(request, I4_STYLE_ACCENT, " row +%zu\n", i / period);
        const size_t label = by_rows ? i / across : i % period;
        i4_print_styled(request, I4_STYLE_DIM, "  %s %*zu:",
                        shared    ? "word"
                        : by_rows ? "row"
                                  : "PE",
                        digits_of(by_rows ? period / across - 1 : period - 1), label);
        show_line(request, machine, place, i, across, format);
    }
}

void i4_add_mask(struct i4_text *out, const struct i4_machine *machine)
{
    const uint32_t pes = machine->config.pes;
    const uint32_t enabled = i4_machine_count_enabled(machine);
    if (enabled == pes || enabled == 0) {
        i4_text_add(out, enabled ? "all" : "none");
        return;
    }
    for (uint32_t pe = 0; pe < pes && pe < MAX_PICTURED; pe++) {
        i4_text_add(out, pe > 0 && pe % 8 == 0 ? " " : "");
        i4_text_add(out, i4_machine_is_enabled(machine, pe) ? "1" : ".");
    }
    if (pes > MAX_PICTURED)
        i4_text_printf(out, " … %" PRIu32 " of %" PRIu32, enabled, pes);
}

json_t *i4_json_shape(struct i4_dimensions shape)
{
    return shape.rows ? json_pack("[ii]", (int)shape.rows, (int)shape.columns) : json_null();
}

json_t *i4_json_config(const struct i4_config *config)
{
    json_t *costs = json_object();
    for (enum i4_class cost = 0; cost < (int)I4_COSTS; cost++)
        json_object_set_new(costs, i4_class_name(cost), json_integer(config->costs[cost]));
    return json_pack("{so si si si si so so}", "name", i4_json_text(config->name), "pes",
                     (int)config->pes, "width", (int)config->width, "memory", (int)config->memory,
                     "banks", (int)config->banks, "network", i4_json_text(config->network), "costs",
                     costs);
}

json_t *i4_json_fault(const struct i4_machine *machine)
{
    const struct i4_fault *fault = &machine->fault;
    const struct i4_location at = i4_program_locate(machine->program, machine->control.pc);
    return json_pack("{ss so si so so}", "kind", i4_fault_name(fault->kind), "file",
                     i4_json_text(at.file), "line", (int)at.line, "pe",
                     fault->pe == I4_NO_PE ? json_null() : json_integer(fault->pe), "message",
                     i4_json_text(fault->message));
}
