/* Tables, node names and long lists. */
#include <inttypes.h>

#include "base/unicode.h"
#include "cli/net/net.h"

enum { MOST_SHOWN = 256, MOST_COLUMNS = 16, DRAIN_BYTES = 1 << 20 };

const struct cli_option cli_net_list_options[] = {
    {"all", NULL, "show long lists whole; the text otherwise stops after 256 items", 0},
    {0},
};

size_t cli_net_shown(const struct cli *cli, size_t count)
{
    return count <= MOST_SHOWN || cli_value(cli, "all") ? count : MOST_SHOWN;
}

void cli_net_print_rest(struct cli *cli, size_t count, const char *things)
{
    if (cli_net_shown(cli, count) < count)
        cli_print_styled(cli, CLI_DIM, "  … %zu %s in all; --all shows them\n", count, things);
}

bool cli_net_drain(struct cli *cli)
{
    return !cli->out.failed && (cli->out.length < DRAIN_BYTES || cli_flush(cli));
}

static void measure_columns(const char *cell, size_t widths[MOST_COLUMNS])
{
    for (size_t column = 0; *cell; cell++) {
        const size_t length = strcspn(cell, "\t\n");
        const size_t width = i4_utf8_width(cell, length);
        widths[column] = I4_MAX(widths[column], width);
        cell += length;
        column = *cell == '\t' ? (column + 1) % MOST_COLUMNS : 0;
    }
}

/* Gives the start of the next row. Padding is put off, so that no line ends in spaces. */
static const char *print_row(struct cli *cli, const char *cell, const size_t *widths,
                             uint64_t right)
{
    size_t owed = 0;
    for (size_t column = 0;; column = (column + 1) % MOST_COLUMNS) {
        const size_t length = strcspn(cell, "\t\n");
        const size_t spare = widths[column] - i4_utf8_width(cell, length);
        const size_t before = right >> column & 1 ? spare : 0;
        owed += (widths[column] ? 2 : 0) + before;
        if (length) {
            i4_text_repeat(&cli->out, ' ', owed);
            i4_text_add_printable(&cli->out, cell, length);
            owed = 0;
        }
        owed += spare - before;
        cell += length;
        if (*cell++ == '\n')
            return cell;
    }
}

void cli_net_print_table(struct cli *cli, struct i4_text *rows, bool heading, uint64_t right)
{
    size_t widths[MOST_COLUMNS] = {0};
    const char *row = rows->failed ? "" : i4_text_string(rows);
    measure_columns(row, widths);
    for (; *row && cli_net_drain(cli); heading = false) {
        if (heading)
            cli_style(cli, CLI_BOLD);
        row = print_row(cli, row, widths, right);
        if (heading)
            cli_style(cli, CLI_PLAIN);
        i4_text_add(&cli->out, "\n");
    }
    cli->out.failed |= rows->failed;
    i4_text_free(rows);
}

void cli_net_print_text(struct cli *cli, struct i4_text *text)
{
    i4_text_add_printable(&cli->out, i4_text_string(text), text->length);
    cli->out.failed |= text->failed;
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

void cli_net_add_place(struct i4_text *out, const struct i4_network *network, uint32_t node)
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

void cli_net_add_nodes(const struct cli *cli, struct i4_text *out, const uint32_t *nodes,
                       size_t count, const char *separator)
{
    const size_t shown = cli_net_shown(cli, count);
    for (size_t i = 0; i + 1 < shown; i++)
        i4_text_printf(out, "%" PRIu32 "%s", nodes[i], separator);
    if (shown < count)
        i4_text_printf(out, "…%s", separator);
    i4_text_printf(out, "%" PRIu32, nodes[count - 1]);
}

void cli_net_json_begin(struct cli *cli, const char *status)
{
    cli_answer(cli, "status", json_string(status));
    cli_answer(cli, "diagnostics", cli_json_diagnostics(&cli->diagnostics));
    i4_text_truncate(&cli->out, 0);
    cli_json_format(cli->answer, &cli->out);
    cli->out.failed |= cli_json_lost_memory();
    if (!cli->out.failed)
        i4_text_truncate(&cli->out, cli->out.length - strlen("}"));
    json_decref(cli->answer);
    cli->answer = NULL;
}

void cli_net_json_number(struct cli *cli, uint32_t number, bool first)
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
    i4_text_append(&cli->out, start, (size_t)(text + sizeof text - start));
    cli_net_drain(cli);
}

void cli_net_json_list(struct cli *cli, const uint32_t *numbers, size_t count)
{
    i4_text_add(&cli->out, "[");
    for (size_t i = 0; i < count; i++)
        cli_net_json_number(cli, numbers[i], i == 0);
    i4_text_add(&cli->out, "]");
}

void cli_net_json_end(struct cli *cli)
{
    i4_text_add(&cli->out, "}\n");
}
