/* A schedule as an assembly program. A pass is a load, a route and a store:
 *
 *         LDR   WORD
 *         ROUTE "cube1"
 *         MASK  "X1X"
 *         STR   WORD+1
 *
 * Disabled PEs still route on this machine, so the mask is that of the PEs that keep the word. A PE
 * that must hold several words uses the rows after WORD, always the first that is free. Where PEs
 * use different rows, or no address mask fits them, a table of one word a PE says what each does.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "net/recirculate/recirculate.h"

enum { MAX_NODES = I4_RECIRCULATE_MAX_PROGRAM, ACROSS = 16 };

/* The PEs that take part in a load or a store, and the row after WORD that each uses. */
struct access {
    bool members[MAX_NODES];
    uint32_t rows[MAX_NODES];
};

struct writer {
    const struct i4_recirculation *schedule;
    uint32_t node_count;
    struct i4_text *code;
    struct i4_text tables;
    uint32_t last_row;
    uint32_t nodes[MAX_NODES]; /* where each pair's word is */
    uint32_t rows[MAX_NODES];
    uint16_t users[MAX_NODES][MAX_NODES + 1]; /* the pairs whose word is in each row of each PE */
};

static void add_table(struct writer *writer, const char *name, uint32_t number,
                      const uint32_t *values)
{
    char label[I4_NUMBER_SIZE];
    snprintf(label, sizeof label, "%s%" PRIu32 ":", name, number);
    for (uint32_t node = 0; node < writer->node_count; node++) {
        if (node % ACROSS == 0)
            i4_text_printf(&writer->tables, "\n%-7s INT   ", node ? "" : label);
        i4_text_printf(&writer->tables, "%s%" PRIu32, node % ACROSS ? ", " : "", values[node]);
    }
}

static void add_access(struct writer *writer, const char *mnemonic, const struct access *access,
                       const char *table, uint32_t number)
{
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (uint32_t node = 0; node < writer->node_count; node++) {
        lowest = access->members[node] ? I4_MIN(lowest, access->rows[node]) : lowest;
        highest = I4_MAX(highest, access->rows[node]);
    }
    if (lowest != highest) {
        add_table(writer, table, number, access->rows);
        i4_text_printf(writer->code, "        LDX   %s%" PRIu32 "\n", table, number);
    }
    i4_text_printf(writer->code, "        %s   %sWORD", mnemonic, lowest != highest ? "*" : "");
    if (lowest == highest && lowest > 0)
        i4_text_printf(writer->code, "+%" PRIu32, lowest);
    i4_text_add(writer->code, "\n");
}

/* Returns whether it disables any PE. */
static bool add_mask(struct writer *writer, const bool *members, uint32_t number)
{
    char pattern[I4_MASK_PATTERN_SIZE];
    uint32_t values[MAX_NODES] = {0};
    if (!memchr(members, false, writer->node_count))
        return false;
    if (i4_mask_pattern(members, writer->node_count, pattern)) {
        i4_text_printf(writer->code, "        MASK  \"%s\"\n", pattern);
        return true;
    }
    for (uint32_t node = 0; node < writer->node_count; node++)
        values[node] = members[node];
    add_table(writer, "KEEP", number, values);
    i4_text_printf(writer->code,
                   "        LDA   KEEP%" PRIu32 "\n        JEQ   =1\n        SETE  J\n", number);
    return true;
}

static void add_route(struct writer *writer, uint32_t pass)
{
    const struct i4_recirculation *schedule = writer->schedule;
    const struct i4_shape *shape = i4_network_shape(schedule->network);
    char name[I4_PORT_NAME_SIZE];
    if (shape->grid.dimensions != 2 || shape->kind == I4_NET_ILLIAC ||
        shape->kind == I4_NET_HYPERCUBE) {
        i4_text_printf(writer->code, "        ROUTE \"%s\"\n",
                       i4_recirculation_function(schedule, pass, name));
        return;
    }
    const uint32_t next = i4_network_neighbour(schedule->network, 0, schedule->ports[pass]);
    const uint32_t down = next / shape->grid.sizes[1];
    const uint32_t right = next % shape->grid.sizes[1];
    i4_text_printf(writer->code, "        GRID  %d, %d\n", down > 1 ? -1 : (int)down,
                   right > 1 ? -1 : (int)right);
}

/* All the words are read before any is stored, so a word may arrive in a row that has just been
 * sent. */
static void move_words(struct writer *writer, uint32_t pass, struct access *load,
                       struct access *store)
{
    const size_t count = writer->schedule->pairs->count;
    const bool *moves = writer->schedule->moves + pass * count;
    for (size_t pair = 0; pair < count; pair++) {
        if (!moves[pair])
            continue;
        load->members[writer->nodes[pair]] = true;
        load->rows[writer->nodes[pair]] = writer->rows[pair];
        writer->users[writer->nodes[pair]][writer->rows[pair]]--;
    }
    i4_recirculation_step(writer->schedule, pass, writer->nodes);
    for (size_t pair = 0; pair < count; pair++) {
        const uint32_t node = writer->nodes[pair];
        if (!moves[pair])
            continue;
        while (!store->members[node] && writer->users[node][store->rows[node]] > 0)
            store->rows[node]++;
        store->members[node] = true;
        writer->rows[pair] = store->rows[node];
        writer->users[node][store->rows[node]]++;
        writer->last_row = I4_MAX(writer->last_row, store->rows[node]);
    }
}

static void add_pass(struct writer *writer, uint32_t pass)
{
    struct access load = {0};
    struct access store = {0};
    move_words(writer, pass, &load, &store);
    i4_text_printf(writer->code, "; Pass %" PRIu32 "\n", pass + 1);
    add_access(writer, "LDR", &load, "FROM", pass + 1);
    add_route(writer, pass);
    const bool masked = add_mask(writer, store.members, pass + 1);
    add_access(writer, "STR", &store, "TO", pass + 1);
    i4_text_add(writer->code, masked ? "        ENABLE\n" : "");
}

static void add_ending(struct writer *writer)
{
    struct access load = {0};
    for (size_t pair = 0; pair < writer->schedule->pairs->count; pair++) {
        load.members[writer->nodes[pair]] = true;
        load.rows[writer->nodes[pair]] = writer->rows[pair];
    }
    i4_text_add(writer->code, "; Each destination takes its word.\n");
    add_mask(writer, load.members, 0);
    add_access(writer, "LDA", &load, "FROM", 0);
    i4_text_add(writer->code, "        STA   RESULT\n        HALT\n\n"
                              "RESULT: IFILL -1\nWORD:   IFILL PE");
    if (writer->last_row > 0)
        i4_text_printf(writer->code, "\nSPARE:  IBLK  %" PRIu32, writer->last_row);
    i4_text_printf(writer->code, "%s\n", i4_text_string(&writer->tables));
}

bool i4_recirculation_program(const struct i4_recirculation *schedule, struct i4_text *out,
                              struct i4_error *error)
{
    const struct i4_shape *shape = i4_network_shape(schedule->network);
    if (shape->nodes > MAX_NODES || schedule->passes > I4_RECIRCULATE_MAX_PROGRAM)
        return i4_fail(error, "a program has a limit of %d nodes, and as many passes", MAX_NODES);
    if (schedule->pairs->merging)
        return i4_fail(error, "a program delivers one word to each node");
    struct writer *writer = calloc(1, sizeof *writer);
    if (!writer)
        return i4_fail_memory(error);
    writer->schedule = schedule;
    writer->node_count = shape->nodes;
    writer->code = out;
    for (size_t pair = 0; pair < schedule->pairs->count; pair++) {
        writer->nodes[pair] = schedule->pairs->sources[pair];
        writer->users[writer->nodes[pair]][0]++;
    }
    i4_text_printf(out, "; Sends WORD in %" PRIu32 " pass%s. RESULT is -1 where nothing arrives.\n",
                   schedule->passes, schedule->passes == 1 ? "" : "es");
    i4_text_printf(out, "        PES   %" PRIu32 "\n", shape->nodes);
    if (shape->grid.dimensions == 2)
        i4_text_printf(out, "        WIDTH %" PRIu32 "\n", shape->grid.sizes[1]);
    i4_text_printf(out, "        NETWORK \"%s\"\n", i4_network_spec(schedule->network));
    for (uint32_t pass = 0; pass < schedule->passes; pass++)
        add_pass(writer, pass);
    add_ending(writer);
    const bool written = !out->failed && !writer->tables.failed;
    i4_text_free(&writer->tables);
    free(writer);
    return written || i4_fail_memory(error);
}
