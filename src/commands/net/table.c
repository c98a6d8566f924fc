/* Tables and long lists, as text. */
#include <inttypes.h>

#include "base/unicode.h"
#include "commands/net/net.h"

enum { MAX_SHOWN = 256, MAX_COLUMNS = 16 };

const struct i4_option i4_net_list_options[] = {
    {"all", NULL, "show long lists whole; the text otherwise stops after 256 items", 0},
    {0},
};

size_t i4_net_shown(const struct i4_request *request, size_t count)
{
    return count <= MAX_SHOWN || i4_option_value(request, "all") ? count : MAX_SHOWN;
}

void i4_net_print_rest(struct i4_request *request, size_t count, const char *things)
{
    if (i4_net_shown(request, count) < count)
        i4_print_styled(request, I4_STYLE_DIM, "  … %zu %s in all; --all shows them\n", count,
                        things);
}

static void measure_columns(const char *cell, size_t widths[MAX_COLUMNS])
{
    for (size_t column = 0; *cell; cell++) {
        const size_t length = strcspn(cell, "\t\n");
        const size_t width = i4_utf8_width(cell, length);
        widths[column] = I4_MAX(widths[column], width);
        cell += length;
        column = *cell == '\t' ? (column + 1) % MAX_COLUMNS : 0;
    }
}

/* Gives the start of the next row. Padding is put off, so that no line ends in spaces. */
static const char *print_row(struct i4_request *request, const char *cell, const size_t *widths,
                             uint64_t right)
{
    size_t padding = 0;
    for (size_t column = 0;; column = (column + 1) % MAX_COLUMNS) {
        const size_t length = strcspn(cell, "\t\n");
        const size_t spare = widths[column] - i4_utf8_width(cell, length);
        const size_t before = right >> column & 1 ? spare : 0;
        padding += (widths[column] ? 2 : 0) + before;
        if (length) {
            i4_text_repeat(&request->out, ' ', padding);
            i4_text_add_printable(&request->out, cell, length);
            padding = 0;
        }
        padding += spare - before;
        cell += length;
        if (*cell++ == '\n')
            return cell;
    }
}

void i4_net_print_table(struct i4_request *request, struct i4_text *rows, bool heading,
                        uint64_t right)
{
    size_t widths[MAX_COLUMNS] = {0};
    const char *row = rows->failed ? "" : i4_text_string(rows);
    measure_columns(row, widths);
    for (; *row && i4_request_flush_if_long(request); heading = false) {
        if (heading)
            i4_style(request, I4_STYLE_BOLD);
        row = print_row(request, row, widths, right);
        if (heading)
            i4_style(request, I4_STYLE_PLAIN);
        i4_text_add(&request->out, "\n");
    }
    request->out.failed |= rows->failed;
    i4_text_free(rows);
}

void i4_net_print_text(struct i4_request *request, struct i4_text *text)
{
    i4_text_add_printable(&request->out, i4_text_string(text), text->length);
    request->out.failed |= text->failed;
    i4_text_free(text);
}

void i4_net_add_cell(struct i4_text *rows, const char *text)
{
    for (; *text; text++)
        i4_text_append(rows, *text == '\t' || *text == '\n' ? " " : text, 1);
}

void i4_net_add_nodes(const struct i4_request *request, struct i4_text *out,
                      struct i4_json_numbers nodes, const char *separator)
{
    const size_t shown = i4_net_shown(request, nodes.count);
    for (size_t i = 0; i + 1 < shown; i++)
        i4_text_printf(out, "%" PRIu32 "%s", nodes.items[i] & ~I4_JSON_GROUP_START, separator);
    if (shown < nodes.count)
        i4_text_printf(out, "…%s", separator);
    i4_text_printf(out, "%" PRIu32, nodes.items[nodes.count - 1] & ~I4_JSON_GROUP_START);
}
