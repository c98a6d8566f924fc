/* Random programs, walked forwards and back, against fresh runs that only ever go forward. */
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/random.h"
#include "debug/why.h"
#include "support/test.h"

enum { PROGRAMS = 60, MOVES = 40, MAX_STEPS = 400, MAX_EDITS = MOVES };

/* '?' is a digit from 0 to 3. A few of these fault, trap or leave a stack uneven. */
static const char *const statements[] = {
    "LDA $PE\nADD =0(0)",
    "LDA M+?",
    "LDB M+?(0)",
    "LDR $A",
    "LDS $R",
    "LDX =?",
    "XI =1",
    "LDA $R",
    "ADD $R",
    "MUL =7",
    "SWAP",
    "STA M+?",
    "STB M+?(0)",
    "STR *M",
    "STS [60+?]",
    "STX M",
    "STA [190+?]",
    "RTL $A,?",
    "RTL 0(0)",
    "GRID $B,?,1",
    "BCAST $R,0",
    "BCAST M+?,0",
    "LDA $PE\nDIV =2\nLDS $A\nSEND $B",
    "LDA $PE\nDIV =3\nLDS $A\nGET",
    "ENABLE ?,5",
    "ENABLE",
    "MASK \"X1\"",
    "ILG M+?\nWHERE I\nSTA M+?\nELSEWHERE\nSTR M\nENDWHERE",
    "JLZ\nSETG J",
    "WHERE -J",
    "SETC(1) I\nLDH $C1",
    "COUNT(1) E",
    "LDC(2) $A",
    "STL(1) $D?",
    "EXCHL(2) $D0(0)",
    "STL(2) $C1",
    "LDL(1) $D?",
    "LDA $D?",
    "LDB $C1",
    "FETCH(1) M+?,0",
    "PUT(2) M+?,0",
    "STV 500+?,?",
    "LDV 500,?",
    "STV 0(0),7",
    "IPRINT $A",
    "PRINT \"here\"",
    "CALL SUB",
    "TRAPON HANDLER",
    "TRAPOFF",
    "LDA $PE\nFLT\nMLRN =1e308",
    "LDA =5\nDIV $I0",
};

static const char *const places[] = {
    "M",   "M+1",  "M+2 pe 0", "60:3", "RGA",   "RGA pe 0", "RGB",   "RGR",      "RGS",       "RGX",
    "RGD", "mask", "ACAR1",    "$I1",  "ACAR2", "$D1",      "V+501", "V+500:30", "mask pe 0",
};

struct change {
    uint64_t step;
    struct i4_selection selection;
    uint64_t word;
};

struct walk {
    struct i4_random random;
    struct test_program subject;
    struct i4_debugger *debugger;
    struct i4_machine *fresh;
    struct change changes[MAX_EDITS];
    size_t change_count;
};

static uint32_t below(struct walk *walk, size_t bound)
{
    return i4_random_below(&walk->random, (uint32_t)bound);
}

static void add_statements(struct walk *walk, struct i4_text *source, size_t count, bool calls)
{
    while (count-- > 0) {
        const char *statement = statements[below(walk, I4_COUNT(statements))];
        if (!calls && strncmp(statement, "CALL", 4) == 0)
            continue;
        for (const char *at = statement; *at; at++)
            i4_text_printf(source, "%c", *at == '?' ? (int)('0' + below(walk, 4)) : *at);
        i4_text_add(source, "\n");
    }
}

static void begin(struct walk *walk, uint64_t seed)
{
    static const char *const machines[] = {"pes=1", "pes=6 banks=5", "pes=16 engine=plain",
                                           "pes=70"};
    static const uint64_t caps[] = {0, 12000, 40000, I4_DEFAULT_HISTORY};
    struct i4_text source = {0};
    struct i4_error error;
    *walk = (struct walk){.random = {seed}};
    i4_text_add(&source, "MEMORY 200\nK: IFILL 3*PE+1\nM: IBLK 40\nV: SHARED 1100\n"
                         "LDA K\nLIT(0) 1,5,-6\nSLIT(0) 0\nJUMP GO\nTOP:\n");
    add_statements(walk, &source, 14, true);
    i4_text_add(&source, "GO: TXLTM(0) ,TOP\nZERT(3) ,AGAIN\nHALT\n"
                         "AGAIN: COMPC(3)\nSLIT(0) 0\nJUMP TOP\nHANDLER: STA M+9\nRET\nSUB:\n");
    add_statements(walk, &source, 4, false);
    i4_text_add(&source, "RET\n");
    walk->subject = test_start(source.bytes, machines[seed % I4_COUNT(machines)]);
    const struct i4_history_options options = {.bytes = caps[below(walk, I4_COUNT(caps))],
                                               .spacing = below(walk, 12)};
    walk->debugger = i4_debugger_new(walk->subject.machine, MAX_STEPS, &options, &error);
    require(walk->debugger);
    i4_text_free(&source);
}

static void end(struct walk *walk)
{
    i4_machine_free(walk->fresh);
    i4_debugger_free(walk->debugger);
    test_close(&walk->subject);
}

static uint64_t present(const struct walk *walk)
{
    return walk->subject.machine->counters.steps;
}

static void apply_changes(struct walk *walk)
{
    for (const struct change *c = walk->changes; c < walk->changes + walk->change_count; c++)
        if (c->step == walk->fresh->counters.steps)
            for (size_t i = i4_selection_count(walk->fresh, &c->selection); i-- > 0;)
                i4_selection_set(walk->fresh, &c->selection, i, c->word);
}

static void restart_fresh(struct walk *walk)
{
    struct i4_error error;
    i4_machine_free(walk->fresh);
    walk->fresh = i4_machine_new(walk->subject.program, &walk->subject.program->config, &error);
    require(walk->fresh);
    apply_changes(walk);
}

/* False if no step was made. */
static bool step_fresh(struct walk *walk)
{
    const uint64_t before = walk->fresh->counters.steps;
    i4_machine_run(walk->fresh, 1);
    if (walk->fresh->counters.steps > before)
        apply_changes(walk);
    return walk->fresh->counters.steps > before;
}

static void assert_same(const void *a, const void *b, size_t size)
{
    require(size == 0 || memcmp(a, b, size) == 0);
}

static void assert_same_memory(const struct i4_machine *a, const struct i4_machine *b)
{
    for (size_t row = 0; row < a->config.memory; row++) {
        assert_same(i4_machine_row(a, row), i4_machine_row(b, row),
                    a->config.pes * sizeof(uint64_t));
        assert_int_equal(a->row_flags[row] | I4_ROW_DIRTY, b->row_flags[row] | I4_ROW_DIRTY);
    }
    assert_same(a->shared, b->shared, a->program->shared_words * sizeof(uint64_t));
    for (size_t page = 0; page <= a->program->shared_words / I4_SHARED_PAGE; page++)
        assert_int_equal(a->page_flags[page] | I4_ROW_DIRTY, b->page_flags[page] | I4_ROW_DIRTY);
    assert_int_equal(a->touched_bytes, b->touched_bytes);
}

static void assert_same_control(const struct i4_control *a, const struct i4_control *b)
{
    assert_int_equal(a->status, b->status);
    assert_int_equal(a->pc, b->pc);
    assert_same(a->acars, b->acars, sizeof a->acars);
    assert_same(a->buffer, b->buffer, sizeof a->buffer);
    assert_int_equal(a->traps_on, b->traps_on);
    assert_int_equal(a->trap_label, b->trap_label);
    assert_int_equal(a->mask_depth, b->mask_depth);
    assert_int_equal(a->call_depth, b->call_depth);
    assert_same(a->calls, b->calls, a->call_depth * sizeof *a->calls);
}

static void assert_as_fresh(struct walk *walk)
{
    const struct i4_machine *a = walk->subject.machine;
    restart_fresh(walk);
    const struct i4_machine *b = walk->fresh;
    while (b->counters.steps < present(walk) + (a->control.status == I4_FAULTED) &&
           step_fresh(walk))
        continue;
    const size_t mask = a->mask_words * sizeof(uint64_t);
    assert_same(&a->counters, &b->counters, sizeof a->counters);
    assert_same_control(&a->control, &b->control);
    assert_same_memory(a, b);
    for (size_t r = 0; r < I4_REGISTERS; r++)
        assert_same(a->registers[r], b->registers[r], a->config.pes * sizeof(uint64_t));
    for (size_t bit = 0; bit < I4_BITS; bit++)
        assert_same(a->modes[bit], b->modes[bit], mask);
    assert_same(a->mask_stack, b->mask_stack, a->control.mask_depth * mask);
    assert_string_equal(i4_text_string(&a->output), i4_text_string(&b->output));
    assert_string_equal(a->fault.message, b->fault.message);
}

static struct i4_selection some_selection(struct walk *walk)
{
    struct i4_selection selection;
    struct i4_error error;
    require(i4_selection_parse(walk->subject.machine, places[below(walk, I4_COUNT(places))],
                               &selection, &error));
    return selection;
}

static void change_something(struct walk *walk)
{
    struct i4_error error;
    const struct change change = {present(walk), some_selection(walk), below(walk, 2)};
    while (walk->change_count > 0 && walk->changes[walk->change_count - 1].step > change.step)
        walk->change_count--;
    walk->changes[walk->change_count++] = change;
    require(i4_history_edit(walk->debugger->history, &change.selection, &change.word, 1, &error));
}

static void wander(struct walk *walk)
{
    const uint32_t choice = below(walk, 8);
    if (choice == 0)
        change_something(walk);
    else if (choice == 1)
        i4_debugger_next(walk->debugger);
    else if (choice < 4)
        i4_debugger_goto(walk->debugger, below(walk, MAX_STEPS + 10));
    else if (choice < 6)
        i4_debugger_back(walk->debugger, below(walk, 30));
    else
        i4_debugger_forward(walk->debugger, below(walk, 60));
}

static void any_walk_leaves_the_state_of_a_fresh_run(void **state)
{
    size_t endings[I4_FAULTED + 1] = {0};
    size_t checkpoints = 0;
    (void)state;
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        struct walk walk;
        begin(&walk, seed);
        for (size_t move = 0; move < MOVES; move++) {
            wander(&walk);
            assert_as_fresh(&walk);
            const struct i4_history_usage usage = i4_history_usage(walk.debugger->history);
            assert_true(usage.bytes <= usage.cap);
            checkpoints += usage.checkpoints;
            endings[walk.subject.machine->control.status]++;
        }
        end(&walk);
    }
    assert_true(endings[I4_HALTED] > 50 && endings[I4_FAULTED] > 20 && checkpoints > 5000);
}

static uint64_t digest(const struct i4_machine *machine, const struct i4_selection *selection)
{
    uint64_t sum = 0;
    for (size_t i = i4_selection_count(machine, selection); i-- > 0;)
        sum = i4_random_mix(sum + i4_selection_get(machine, selection, i) + 1);
    return sum;
}

/* Flags the steps at which each way of running should stop; returns the last step. */
static uint64_t foresee(struct walk *walk, uint32_t pc, const struct i4_selection *watched,
                        bool *forwards, bool *backwards)
{
    restart_fresh(walk);
    for (uint64_t step = 0;; step++) {
        const uint64_t before = digest(walk->fresh, watched);
        const bool arrives =
            walk->fresh->control.pc == pc && walk->fresh->control.status != I4_HALTED;
        forwards[step] |= arrives;
        if (step == MAX_STEPS || !step_fresh(walk))
            return step;
        forwards[step + 1] = digest(walk->fresh, watched) != before;
        backwards[step] = arrives || forwards[step + 1];
    }
}

static void runs_stop_at_exactly_the_points_that_a_fresh_run_meets(void **state)
{
    size_t stops = 0;
    (void)state;
    for (uint64_t seed = 100; seed < 100 + PROGRAMS; seed++) {
        struct walk walk;
        struct i4_error error;
        bool forwards[MAX_STEPS + 1] = {0};
        bool backwards[MAX_STEPS + 1] = {0};
        begin(&walk, seed);
        for (size_t move = 0; move < MOVES; move++)
            wander(&walk);
        const struct i4_breakpoint line = {.kind = I4_POINT_LABEL, .pc = below(&walk, 20)};
        const struct i4_breakpoint watch = {.kind = I4_POINT_WATCH,
                                            .watched = some_selection(&walk)};
        require(i4_points_add(&walk.debugger->points, &line, &error));
        require(i4_points_add(&walk.debugger->points, &watch, &error));
        const uint64_t last = foresee(&walk, line.pc, &watch.watched, forwards, backwards);
        i4_debugger_goto(walk.debugger, 0);
        for (uint64_t step = 1; step <= last; step++) {
            if (!forwards[step] && step < last)
                continue;
            const enum i4_event event = i4_debugger_forward(walk.debugger, UINT64_MAX);
            assert_int_equal(event == I4_EVENT_POINT, forwards[step]);
            assert_int_equal(present(&walk), step);
        }
        for (uint64_t step = last; step-- > 0;) {
            if (!backwards[step] && step > 0)
                continue;
            assert_int_equal(i4_debugger_back(walk.debugger, UINT64_MAX),
                             backwards[step] ? I4_EVENT_POINT : I4_EVENT_START);
            assert_int_equal(present(&walk), step);
            stops++;
        }
        end(&walk);
    }
    assert_in_range(stops, 500, SIZE_MAX);
}

/* The word must have kept its value since the step named, and a copy must equal its source. */
static void check_link(struct walk *walk, const struct i4_link *link, uint64_t until)
{
    restart_fresh(walk);
    do {
        const struct i4_machine *fresh = walk->fresh;
        if (fresh->counters.steps >= link->written.step)
            assert_int_equal(i4_selection_get(fresh, &link->word, 0), link->value);
        if (link->writer != I4_WRITER_PROGRAM || fresh->counters.steps + 1 != link->written.step)
            continue;
        assert_int_equal(fresh->control.pc, link->written.pc);
        if (link->flow >= I4_FLOW_COPIED && link->word.part == I4_PART_WHOLE)
            assert_int_equal(i4_selection_get(fresh, &link->source, 0), link->value);
    } while (walk->fresh->counters.steps < until && step_fresh(walk));
}

static void why_names_the_last_write_and_the_true_source(void **state)
{
    size_t flows[I4_FLOW_ROUTED + 1] = {0};
    (void)state;
    for (uint64_t seed = 200; seed < 200 + PROGRAMS; seed++) {
        struct walk walk;
        begin(&walk, seed);
        for (size_t move = 0; move < MOVES / 2; move++) {
            struct i4_chain chain;
            wander(&walk);
            const struct i4_machine *machine = walk.subject.machine;
            const struct i4_selection all = some_selection(&walk);
            const struct i4_selection word =
                i4_selection_word(machine, &all, below(&walk, i4_selection_count(machine, &all)));
            const uint64_t now = present(&walk);
            assert_int_equal(i4_why(walk.debugger, &word, &chain), I4_EVENT_ARRIVED);
            for (size_t i = 0; i < chain.count; i++) {
                check_link(&walk, &chain.links[i], i ? chain.links[i - 1].written.step - 1 : now);
                flows[chain.links[i].flow]++;
            }
            i4_debugger_goto(walk.debugger, now);
        }
        end(&walk);
    }
    assert_true(flows[I4_FLOW_COPIED] > 100 && flows[I4_FLOW_ROUTED] > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_walk_leaves_the_state_of_a_fresh_run),
        cmocka_unit_test(runs_stop_at_exactly_the_points_that_a_fresh_run_meets),
        cmocka_unit_test(why_names_the_last_write_and_the_true_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
