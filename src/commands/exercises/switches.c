/* Switches and control words, as `net permute` and `net apply` both show them. */
#include <inttypes.h>

#include "base/unicode.h"
#include "commands/exercises/subject.h"

enum { MAX_WITH_SIGNALS = 16 };

int i4_digits(uint64_t number)
{
    int digits = 1;
    for (; number >= 10; number /= 10)
        digits++;
    return digits;
}

/* ---- The answer ---- */

void i4_answer_columns(struct i4_request *request, const struct i4_multistage *net)
{
    i4_answer_set(request, "stages", json_integer(net->columns));
    i4_answer_set(request, "convention", json_string(i4_multistage_convention(net->kind)));
    if (net->lines > I4_MAX_SHOWN)
        return;
    json_t *columns = json_array();
    for (unsigned column = 0; column < net->columns; column++) {
        json_t *names = json_array();
        for (uint32_t row = 0; row < i4_multistage_rows(net, column); row++) {
            char name[I4_SWITCH_NAME_SIZE];
            json_array_append_new(names, json_string(i4_switch_name(net, column, row, name)));
        }
        json_array_append_new(columns,
                              json_pack("{si so}", "stage", (int)i4_multistage_stage(net, column),
                                        "switches", names));
    }
    i4_answer_set(request, "columns", columns);
}

/* The switches that each signal of a partial word drives. */
static json_t *json_signals(const struct i4_multistage *net, const struct i4_signals *control)
{
    json_t *signals = json_array();
    for (size_t i = 0; control->word[i]; i++)
        json_array_append_new(signals, json_array());
    for (unsigned column = 0; column < net->columns; column++) {
        for (uint32_t row = 0; row < net->rows; row++) {
            char name[I4_SWITCH_NAME_SIZE];
            json_array_append_new(
                json_array_get(signals, i4_signals_place(net, control->kind, column, row)),
                json_string(i4_switch_name(net, column, row, name)));
        }
    }
    return signals;
}

void i4_answer_control(struct i4_request *request, const struct i4_multistage *net,
                       const struct i4_signals *control)
{
    const bool partial = control->kind == I4_SIGNALS_PARTIAL;
    i4_answer_set(request, partial ? "partial" : "control", json_string(control->word));
    if (partial && net->size <= MAX_WITH_SIGNALS)
        i4_answer_set(request, "signals", json_signals(net, control));
}

/* ---- The text ---- */

/* A wide switch's setting is a list of inputs, each with its port. */
static void add_setting(struct i4_text *out, const json_t *setting)
{
    if (!json_is_array(setting))
        i4_text_add(out, setting ? json_string_value(setting) : "-");
    for (size_t i = 0; i < json_array_size(setting); i++)
        i4_text_printf(out, "%s%" PRIu32 "→%" PRIu32, i ? " " : "",
                       i4_net_item(json_array_get(setting, i), 0),
                       i4_net_item(json_array_get(setting, i), 1));
}

struct grid {
    const json_t *columns;
    const json_t *settings;
    size_t rows;
    size_t name_width;
    size_t setting_width;
    struct i4_text cell;
};

static const char *name_at(const struct grid *grid, size_t column, size_t row)
{
    return i4_net_string_at(json_object_get(json_array_get(grid->columns, column), "switches"),
                            row);
}

/* Puts a switch's setting in grid->cell, and gives its width. */
static size_t load_cell(struct grid *grid, const char *name)
{
    i4_text_truncate(&grid->cell, 0);
    if (*name)
        add_setting(&grid->cell, json_object_get(grid->settings, name));
    return i4_utf8_width(i4_text_string(&grid->cell), grid->cell.length);
}

static void measure(struct grid *grid)
{
    for (size_t column = 0; column < json_array_size(grid->columns); column++) {
        const char *name = NULL;
        for (size_t row = 0; *(name = name_at(grid, column, row)); row++) {
            const size_t width = load_cell(grid, name);
            grid->rows = I4_MAX(grid->rows, row + 1);
            grid->name_width = I4_MAX(grid->name_width, strlen(name));
            grid->setting_width = I4_MAX(grid->setting_width, width);
        }
    }
}

static void print_row(struct i4_request *request, struct grid *grid, size_t row)
{
    size_t padding = 0;
    for (size_t column = 0; column < json_array_size(grid->columns); column++) {
        const char *name = name_at(grid, column, row);
        const size_t width = load_cell(grid, name);
        const char *setting = i4_text_string(&grid->cell);
        const enum i4_style style = strcmp(setting, "-") == 0          ? I4_STYLE_DIM
                                    : strcmp(setting, "straight") == 0 ? I4_STYLE_PLAIN
                                                                       : I4_STYLE_ACCENT;
        if (*name)
            i4_print_styled(request, style, "%*s  %-*s %s", (int)padding, "", (int)grid->name_width,
                            name, setting);
        padding = (*name ? 0 : padding + grid->name_width + 3) + grid->setting_width + 1 - width;
    }
    i4_print(request, "\n");
}

void i4_print_switches(struct i4_request *request, const json_t *answer, const json_t *settings)
{
    struct grid grid = {.columns = json_object_get(answer, "columns"),
                        .settings = settings,
                        .setting_width = strlen("straight")};
    const size_t count = json_array_size(grid.columns);
    measure(&grid);
    for (size_t column = 0; column < count; column++)
        i4_print_styled(request, I4_STYLE_DIM, "  stage %-*" PRIu64,
                        column + 1 < count ? (int)(grid.name_width + grid.setting_width - 4) : 0,
                        i4_json_count_of(json_array_get(grid.columns, column), "stage"));
    i4_print(request, "\n");
    for (size_t row = 0; row < grid.rows; row++)
        print_row(request, &grid, row);
    request->out.failed |= grid.cell.failed;
    i4_text_free(&grid.cell);
}

/* Stage i has i + 1 signals. */
static void print_signals(struct i4_request *request, const json_t *answer)
{
    const json_t *signals = json_object_get(answer, "signals");
    const char *word = i4_json_string_of(answer, "partial");
    for (size_t stage = 0, signal = 0; signal < json_array_size(signals); stage++) {
        i4_print(request, "  stage %zu:", stage);
        for (size_t i = 0; i <= stage; i++, signal++) {
            const json_t *names = json_array_get(signals, signal);
            i4_print(request, "%s %c →", i ? ";" : "", word[signal]);
            for (size_t k = 0; k < json_array_size(names); k++)
                i4_print(request, " %s", i4_net_string_at(names, k));
        }
        i4_print(request, "\n");
    }
}

void i4_print_control(struct i4_request *request, const json_t *answer)
{
    for (int partial = 0; partial < 2; partial++) {
        const char *word = i4_json_string_of(answer, partial ? "partial" : "control");
        if (!*word)
            continue;
        i4_print(request, "%s control word ", partial ? "Partial stage" : "Stage");
        i4_print_styled(request, I4_STYLE_BOLD, "%s", word);
        i4_print(request, " (stage %" PRIu64 " first; 1 crosses)\n",
                 partial ? 0 : i4_json_count_of(answer, "stages") - 1);
    }
    print_signals(request, answer);
}

void i4_print_notes(struct i4_request *request, const json_t *answer)
{
    const json_t *notes = json_object_get(answer, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        i4_print(request, "%s\n", i4_net_string_at(notes, i));
    i4_print_styled(request, I4_STYLE_DIM, "%s\n", i4_json_string_of(answer, "convention"));
    if (i4_net_flag(answer, "copies"))
        i4_print_styled(
            request, I4_STYLE_DIM,
            "upper and lower copy that input to both outputs; some books swap the names.\n");
}
