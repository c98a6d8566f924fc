/* BookSim's anynet format. A line names a router and all that is joined to it:
 *
 *     router 0 node 0 node 1 router 1 15
 *
 * Its "nodes" are our terminals. A number after a router is the link's delay in that direction
 * only. A line may also be "node 2 router 1". */
#include "base/array.h"
#include "base/unicode.h"
#include "net/graph_file.h"

enum { MAX_TERMINALS = 1 << 20, WORD_SIZE = 24 };

struct reading {
    const struct i4_graph_file *file;
    struct i4_link_list *list;
    const char *at;
    uint32_t line;
    bool has_warned;
};

struct end {
    bool is_router;
    uint32_t number;
};

static const char *skip_blanks(const char *at)
{
    at += strspn(at, " \t");
    return *at == '#' || strncmp(at, "//", 2) == 0 ? at + strcspn(at, "\n") : at;
}

static bool accept_word(const char **at, const char *word)
{
    const size_t length = strlen(word);
    if (i4_strncasecmp(*at, word, length) != 0 || ((*at)[length] != ' ' && (*at)[length] != '\t'))
        return false;
    *at = skip_blanks(*at + length);
    return true;
}

bool i4_graph_file_is_anynet(const char *text)
{
    while (*(text = skip_blanks(text)) == '\n')
        text++;
    return (accept_word(&text, "router") || accept_word(&text, "node")) && i4_is_digit(*text);
}

/* A word that is too long is cut short, and is then too large to be a number. */
static void take_word(struct reading *reading, char word[WORD_SIZE])
{
    const size_t length = strcspn(reading->at, " \t\n");
    const size_t kept = length > WORD_SIZE - 4 ? i4_utf8_floor(reading->at, WORD_SIZE - 4) : length;
    snprintf(word, WORD_SIZE, "%.*s%s", (int)kept, reading->at, kept < length ? "…" : "");
    reading->at = skip_blanks(reading->at + length);
}

static bool read_number(struct reading *reading, uint32_t *number)
{
    char word[WORD_SIZE];
    uint64_t value = 0;
    take_word(reading, word);
    const bool read = i4_count_parse(word, 0, INT32_MAX, &value, reading->file->error);
    *number = (uint32_t)value;
    return read;
}

static bool read_end(struct reading *reading, struct end *end)
{
    end->is_router = accept_word(&reading->at, "router");
    if (!end->is_router && !accept_word(&reading->at, "node")) {
        char word[WORD_SIZE];
        take_word(reading, word);
        return i4_fail(reading->file->error, "expected 'router N' or 'node N', but found '%s'",
                       word);
    }
    return read_number(reading, &end->number) &&
           (!end->is_router ||
            i4_link_list_add_node(reading->list, end->number, reading->file->error));
}

static bool attach(struct i4_link_list *list, uint32_t terminal, uint32_t router,
                   struct i4_error *error)
{
    if (terminal >= MAX_TERMINALS)
        return i4_fail(error, "node %" PRIu32 " is past the limit of %d (2^20) terminals", terminal,
                       MAX_TERMINALS);
    if (!I4_RESERVE(list->terminal_nodes, list->terminal_capacity, (size_t)terminal + 1))
        return i4_fail_memory(error);
    while (list->terminals <= terminal)
        list->terminal_nodes[list->terminals++] = I4_NO_NODE;
    uint32_t *node = &list->terminal_nodes[terminal];
    if (*node != I4_NO_NODE && *node != router)
        return i4_fail(error, "node %" PRIu32 " is joined to both router %" PRIu32 " and %" PRIu32,
                       terminal, *node, router);
    *node = router;
    return true;
}

static bool read_link(struct reading *reading, struct end from)
{
    const struct i4_graph_file *file = reading->file;
    struct end to;
    uint32_t delay = 0;
    if (!read_end(reading, &to) ||
        (i4_is_digit(*reading->at) &&
         !(read_number(reading, &delay) && i4_link_delay_check(delay, file->error))))
        return false;
    if (from.is_router && to.is_router)
        return i4_link_list_add(reading->list, from.number, to.number, delay, 0, file->error);
    if (!from.is_router && !to.is_router)
        return i4_fail(file->error, "two nodes cannot be joined without a router");
    if (delay > 1 && !reading->has_warned)
        i4_diagnostics_add(file->notes, I4_SEVERITY_WARNING,
                           (struct i4_location){.file = file->name, .line = reading->line},
                           "delays between a node and its router are ignored");
    reading->has_warned |= delay > 1;
    return from.is_router ? attach(reading->list, to.number, from.number, file->error)
                          : attach(reading->list, from.number, to.number, file->error);
}

static bool at_line_end(const struct reading *reading)
{
    return *reading->at == '\n' || *reading->at == '\0';
}

static bool read_line(struct reading *reading)
{
    struct end from = {0};
    reading->at = skip_blanks(reading->at);
    bool read = at_line_end(reading) || read_end(reading, &from);
    while (read && !at_line_end(reading))
        read = read_link(reading, from);
    if (!read && reading->file->error->kind == I4_ERROR_INPUT)
        i4_error_prefix(reading->file->error, "line %" PRIu32, reading->line);
    return read;
}

bool i4_graph_file_anynet(const struct i4_graph_file *file, struct i4_link_list *list)
{
    struct reading reading = {.file = file, .list = list, .at = file->contents.bytes};
    for (reading.line = 1; *reading.at; reading.line++) {
        if (!read_line(&reading))
            return false;
        reading.at += *reading.at == '\n';
    }
    for (size_t terminal = 0; terminal < list->terminals; terminal++)
        if (list->terminal_nodes[terminal] == I4_NO_NODE)
            return i4_fail(file->error,
                           "node %zu has no router; number the nodes from 0, with no gaps",
                           terminal);
    return true;
}
