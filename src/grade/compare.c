/* To explain a wrong output, each likely mistake is applied to the expected values until one gives
 * the student's. If 1 2 3 4 was expected and 2 3 4 1 came, the shift by -1 fits, and the feedback
 * is "PE i holds what belongs in PE i+1". */
#include "grade/compare.h"

#include <math.h>

/* Looking for a pattern may take this many comparisons for each word of the place. */
enum { EFFORT = 64 };

struct output_view {
    const struct i4_lab *lab;
    const struct i4_machine *machine;
    const struct i4_place *place;
    const uint64_t *expected;
    const bool *is_compared; /* by PE; NULL for all */
    size_t row;              /* words in one: of memory, or of a matrix */
    size_t width;            /* of the grid that a row makes */
    size_t wrong;            /* values */
    size_t effort;
};

/* A rearrangement of each block of `height` × `width` words. */
struct rearrangement {
    size_t height;
    size_t width;
    bool transposes;
    bool reverses;
    ptrdiff_t down;
    ptrdiff_t right;
    bool is_open; /* what is moved past the edge is lost, and anything may come in */
};

static bool is_right(const struct output_view *view, uint64_t got, uint64_t expected)
{
    const struct i4_lab *lab = view->lab;
    if (got == expected || view->place->type == I4_TYPE_HEX)
        return got == expected;
    if (view->place->type == I4_TYPE_INT) {
        const uint64_t distance =
            (int64_t)got > (int64_t)expected ? got - expected : expected - got;
        return (double)distance <=
               lab->integer_tolerance * fmax(1, fabs((double)(int64_t)expected));
    }
    const double wanted = i4_word_float(expected);
    if (!isfinite(wanted))
        return isnan(wanted) && isnan(i4_word_float(got));
    return fabs(i4_word_float(got) - wanted) <= lab->tolerance * fmax(1, fabs(wanted));
}

static uint64_t got_at(const struct output_view *view, size_t index)
{
    return i4_place_get(view->machine, view->place, index);
}

static bool is_compared(const struct output_view *view, size_t index)
{
    return !view->is_compared || view->is_compared[index % view->lab->config.pes];
}

static struct output_view view_of(const struct i4_lab *lab, const struct i4_binding *binding,
                                  size_t trial, const struct i4_machine *machine, size_t index)
{
    const struct i4_place *place = &binding->places[index];
    const bool is_spread = i4_place_is_spread(place);
    const size_t side = (size_t)sqrt((double)place->words);
    return (struct output_view){.lab = lab,
                                .machine = machine,
                                .place = place,
                                .expected = i4_trial_words(lab, trial, index),
                                .is_compared = lab->places[index].is_compared,
                                .row = place->shape.rows ? place->shape.columns
                                       : is_spread       ? lab->config.pes
                                                         : place->words,
                                .width = place->shape.rows             ? place->shape.columns
                                         : is_spread                   ? lab->config.width
                                         : side * side == place->words ? side
                                                                       : place->words,
                                .effort = EFFORT * place->words};
}

bool i4_compare_outputs(const struct i4_lab *lab, const struct i4_binding *binding, size_t trial,
                        const struct i4_machine *machine, struct i4_mismatch *mismatch)
{
    for (size_t place = lab->input_count; place < lab->place_count; place++) {
        const struct output_view view = view_of(lab, binding, trial, machine, place);
        for (size_t i = 0; i < view.place->words; i++) {
            *mismatch = (struct i4_mismatch){place, i, view.expected[i], got_at(&view, i)};
            if (is_compared(&view, i) && !is_right(&view, mismatch->got, mismatch->expected))
                return false;
        }
    }
    return true;
}

/* Whether the result is what the move makes of the right one. */
static bool fits(struct output_view *view, struct rearrangement move)
{
    const size_t size = move.height * move.width;
    for (size_t i = 0; i < view->place->words; i++) {
        const ptrdiff_t row = (ptrdiff_t)(i % size / move.width) + move.down;
        const ptrdiff_t column = (ptrdiff_t)(i % move.width) + move.right;
        const size_t y = i4_wrap(row, (uint32_t)move.height);
        const size_t x = i4_wrap(column, (uint32_t)move.width);
        const size_t to = move.transposes ? x * move.height + y : y * move.width + x;
        if (move.is_open && ((size_t)row != y || (size_t)column != x))
            continue;
        if (view->effort == 0)
            return false;
        view->effort--;
        const size_t at = i - i % size + (move.reverses ? size - 1 - to : to);
        if (!is_right(view, got_at(view, at), view->expected[i]))
            return false;
    }
    return true;
}

static bool is_transposed(struct output_view *view, size_t height, size_t width)
{
    return fits(view, (struct rearrangement){height, width, .transposes = true}) ||
           fits(view, (struct rearrangement){width, height, .transposes = true});
}

/* 0, 1, -1, 2, -2, …, so that the shortest move is found first. */
static ptrdiff_t nth_distance(size_t n)
{
    return n % 2 ? (ptrdiff_t)(n + 1) / 2 : -(ptrdiff_t)(n / 2);
}

/* Tries each shift of the block; an open one must keep most of the values in it. */
static bool find_shift(struct output_view *view, struct rearrangement *move, size_t downs,
                       size_t rights)
{
    downs = move->is_open ? downs / 2 + 1 : downs;
    rights = move->is_open ? rights / 2 + 1 : rights;
    for (size_t i = 1; i < downs * rights; i++) {
        move->down = nth_distance(i / rights);
        move->right = nth_distance(i % rights);
        if (fits(view, *move))
            return true;
    }
    return false;
}

static bool explain_shift(struct output_view *view, bool is_open, struct i4_text *out)
{
    const char *unit = view->place->shape.rows           ? "column"
                       : i4_place_is_spread(view->place) ? "PE"
                                                         : "word";
    struct rearrangement along = {1, view->row, .is_open = is_open};
    struct rearrangement grid = {view->row / view->width, view->width, .is_open = is_open};
    struct rearrangement rows = {view->place->words / view->row, view->row, .is_open = is_open};
    if (find_shift(view, &along, 1, along.width))
        i4_text_printf(out, "; the result is shifted: %s i holds what belongs in %s i%+td", unit,
                       unit, -along.right);
    else if (find_shift(view, &grid, grid.height, grid.width))
        i4_text_printf(out, "; the result is shifted on the grid, %td down and %td right",
                       grid.down, grid.right);
    else if (find_shift(view, &rows, rows.height, 1))
        i4_text_printf(out, "; the result is shifted: row r holds what belongs in row r%+td",
                       -rows.down);
    else
        return false;
    return true;
}

static bool is_unwritten(const struct output_view *view)
{
    const struct i4_place *place = view->place;
    for (size_t row = 0; row * view->lab->config.pes < place->words && place->kind == I4_PLACE_ROWS;
         row++)
        if (view->machine->row_flags[place->address + row] & I4_ROW_WRITTEN)
            return false;
    return place->kind == I4_PLACE_ROWS;
}

static bool is_negated(const struct output_view *view)
{
    for (size_t i = 0; i < view->place->words; i++) {
        const uint64_t got = got_at(view, i);
        const bool is_float = view->place->type == I4_TYPE_FLOAT;
        if (is_compared(view, i) &&
            !is_right(view, is_float ? i4_float_word(-i4_word_float(got)) : 0 - got,
                      view->expected[i]))
            return false;
    }
    return true;
}

static void explain_pattern(struct output_view *view, struct i4_text *out)
{
    if (is_unwritten(view))
        i4_text_add(out, "; the program never stores into it");
    else if (is_negated(view))
        i4_text_add(out, "; every value has the wrong sign");
    else if (view->is_compared)
        return;
    else if (is_transposed(view, view->row / view->width, view->width) ||
             is_transposed(view, view->place->words / view->row, view->row))
        i4_text_add(out, "; the result is transposed");
    else if (fits(view, (struct rearrangement){1, view->row, .reverses = true}))
        i4_text_add(out, "; the result is in reverse order");
    /* With few values wrong, an open shift would fit any place of nearly equal values. */
    else if (!explain_shift(view, false, out) && 2 * view->wrong > view->place->words)
        explain_shift(view, true, out);
}

void i4_compare_explain(const struct i4_lab *lab, const struct i4_binding *binding, size_t trial,
                        const struct i4_machine *machine, const struct i4_mismatch *mismatch,
                        struct i4_text *out)
{
    struct output_view view = view_of(lab, binding, trial, machine, mismatch->place);
    const struct i4_place *place = view.place;
    char expected[I4_NUMBER_SIZE];
    char got[I4_NUMBER_SIZE];
    i4_text_add(out, lab->places[mismatch->place].text);
    if (place->shape.rows)
        i4_text_printf(out, "[%zu, %zu]", mismatch->index / view.row, mismatch->index % view.row);
    else if (place->kind == I4_PLACE_ROWS)
        i4_text_printf(out, ", row %zu", mismatch->index / view.row);
    if (i4_place_is_spread(place))
        i4_text_printf(out, ", PE %zu", mismatch->index % lab->config.pes);
    if (place->kind == I4_PLACE_SHARED)
        i4_text_printf(out, ", word %zu", mismatch->index);
    i4_text_printf(out, ": expected %s, got %s",
                   i4_word_format(mismatch->expected, place->type, expected),
                   i4_word_format(mismatch->got, place->type, got));
    if (place->words <= 1)
        return;
    size_t compared = 0;
    for (size_t i = 0; i < place->words; i++) {
        compared += is_compared(&view, i);
        view.wrong += is_compared(&view, i) && !is_right(&view, got_at(&view, i), view.expected[i]);
    }
    if (compared > 1)
        i4_text_printf(out, " (%zu of %zu values wrong)", view.wrong, compared);
    explain_pattern(&view, out);
}
