/* Tables, node names and long lists. */
#include <inttypes.h>

#include "base/unicode.h"
#include "commands/net/net.h"

enum { MAX_SHOWN = 256, MAX_COLUMNS = 16, DRAIN_BYTES = 1 << 20 };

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

bool i4_net_drain(struct i4_request *request)
{
    return !request->out.failed && (request->out.length < DRAIN_BYTES || i4_request_flush(request));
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
    size_t owed = 0;
    for (size_t column = 0;; column = (column + 1) % MAX_COLUMNS) {
        const size_t length = strcspn(cell, "\t\n");
        const size_t spare = widths[column] - i4_utf8_width(cell, length);
        const size_t before = right >> column & 1 ? spare : 0;
        owed += (widths[column] ? 2 : 0) + before;
        if (length) {
            i4_text_repeat(&request->out, ' ', owed);
            i4_text_add_printable(&request->out, cell, length);
            owed = 0;
        }
        owed += spare - before;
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
    for (; *row && i4_net_drain(request); heading = false) {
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

static void add_coordinates(struct i4_text *out, const struct i4_shape *shape, uint32_t node)
{
    uint32_t stride = shape->nodes;
    for (unsigned i = 0; i < shape->grid.dimensions; i++) {
        stride /= shape->grid.sizes[i];
        i4_text_printf(out, "%c%" PRIu32, i ? ',' : '(', node / stride % shape->grid.sizes[i]);
    }
    i4_text_add(out, ")");
}

void i4_net_add_place(struct i4_text *out, const struct i4_network *network, uint32_t node)
{
    const struct i4_shape *shape = i4_network_shape(network);
    if (shape->dragonfly.routers) {
        i4_text_printf(out, "group %" PRIu32 ", router %" PRIu32, node / shape->dragonfly.routers,
                       node % shape->dragonfly.routers);
    } else if (shape->fat_tree.width) {
        i4_text_printf(out, "level %" PRIu32 ", switch %" PRIu32, node / shape->fat_tree.width,
                       node % shape->fat_tree.width);
    } else if (shape->kind == I4_NET_CCC) {
        i4_notation_add_bits(out, node / shape->order, shape->order);
        i4_text_printf(out, ", place %" PRIu32, node % shape->order);
    } else if (shape->order) {
        i4_notation_add_bits(out, node, shape->order);
    } else if (shape->grid.dimensions > 1) {
        add_coordinates(out, shape, node);
    }
}

void i4_net_add_nodes(const struct i4_request *request, struct i4_text *out, const uint32_t *nodes,
                      size_t count, const char *separator)
{
    const size_t shown = i4_net_shown(request, count);
    for (size_t i = 0; i + 1 < shown; i++)
        i4_text_printf(out, "%" PRIu32 "%s", nodes[i], separator);
    if (shown < count)
        i4_text_printf(out, "…%s", separator);
    i4_text_printf(out, "%" PRIu32, nodes[count - 1]);
}

void i4_net_json_begin(struct i4_request *request, const char *status)
{
    i4_answer_set(request, "status", json_string(status));
    i4_answer_set(request, "diagnostics", i4_json_diagnostics(&request->diagnostics));
    i4_text_truncate(&request->out, 0);
    i4_json_format(request->answer, &request->out);
    request->out.failed |= i4_json_lost_memory();
    if (!request->out.failed)
        i4_text_truncate(&request->out, request->out.length - strlen("}"));
    json_decref(request->answer);
    request->answer = NULL;
}

void i4_net_json_number(struct i4_request *request, uint32_t number, bool first)
{
    char text[I4_NUMBER_SIZE];
    char *start = text + sizeof text;
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    if (!first) {
        *--start = ' ';
        *--start = ',';
    }
    i4_text_append(&request->out, start, (size_t)(text + sizeof text - start));
    i4_net_drain(request);
}

void i4_net_json_list(struct i4_request *request, const uint32_t *numbers, size_t count)
{
    i4_text_add(&request->out, "[");
    for (size_t i = 0; i < count; i++)
        i4_net_json_number(request, numbers[i], i == 0);
    i4_text_add(&request->out, "]");
}

void i4_net_json_end(struct i4_request *request)
{
    i4_text_add(&request->out, "}\n");
}
