/* A multistage network: its columns of switches, and the words that cross it pass by pass. */
#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "view/stage.h"

enum { TITLES = 22, TERMINAL = 56, NUMBER = 24 };

static const double CLOSEST_LINES = 36;
static const double LARGEST_PITCH = 54;

struct board {
    const struct i4_multistage *net;
    const struct i4_plan *plan; /* NULL unless the last step was a route */
    const struct view_heat *heat;
    struct box field; /* between the inputs and the outputs */
    double pitch;     /* of the lines */
    double spacing;   /* of the columns */
    double width;     /* of a switch */
    uint32_t stride;  /* of lines too close to tell apart, only every so many are drawn */
    bool moving;
    struct view_leg pass;
};

static double line_y(const struct board *board, uint32_t line)
{
    return board->field.y + (line + 0.5) * board->pitch;
}

static struct point entrance(const struct board *board, unsigned column, uint32_t line)
{
    const double x = column == board->net->columns
                         ? box_right(board->field)
                         : board->field.x + (column + 0.8) * board->spacing - board->width / 2;
    return (struct point){x, line_y(board, line)};
}

static struct point way_out(const struct board *board, unsigned column, uint32_t row, unsigned port)
{
    const uint32_t line = board->net->kind == I4_MULTISTAGE_ADM ? row : 2 * row + port;
    return (struct point){entrance(board, column, 0).x + board->width, line_y(board, line)};
}

static struct box switch_box(const struct board *board, unsigned column, uint32_t row)
{
    const double height = board->field.height / board->net->rows;
    const struct box slot = {entrance(board, column, 0).x, board->field.y + row * height,
                             board->width, height};
    return box_inset(slot, 0, board->pitch * 0.1);
}

static void trace(const struct board *board, uint32_t pair, struct view_path *path)
{
    const struct i4_multistage *net = board->net;
    const uint32_t source = board->plan->pairs.sources[pair];
    const uint64_t route = board->plan->pass_routes[pair];
    uint32_t line = i4_multistage_enter(net, source);
    path->count = 0;
    view_path_add(path, (struct point){board->field.x, line_y(board, source)});
    for (unsigned column = 0; column < net->columns; column++) {
        view_path_add(path, entrance(board, column, line));
        view_path_add(path, way_out(board, column, i4_multistage_row(net, line),
                                    i4_route_port(net, route, column)));
        line = i4_multistage_step(net, column, line, route);
    }
    view_path_add(path, entrance(board, net->columns, line));
}

static void draw_column(struct view *view, const struct board *board, unsigned column)
{
    const struct i4_multistage *net = board->net;
    const struct view_theme *theme = view->theme;
    for (uint32_t row = 0; row < net->rows; row += board->stride) {
        const struct box box = switch_box(board, column, row);
        char name[I4_SWITCH_NAME_SIZE];
        for (unsigned port = 0; port < i4_multistage_ports(net, column) && board->stride == 1;
             port++)
            view_stroke_line(
                &view->canvas, way_out(board, column, row, port),
                entrance(board, column + 1, i4_multistage_follow(net, column, row, port)),
                clamp(board->pitch / 24, 1, 2), theme->rule);
        view_fill_round(&view->canvas, box, box.width / 6, theme->raised);
        view_stroke_round(&view->canvas, box, box.width / 6, 1, theme->link);
        if (board->pitch >= 40 && net->kind != I4_MULTISTAGE_ADM)
            view_text_span(&view->canvas, (struct box){box.x, box.y + 1, box.width, 16},
                           view_centred(VIEW_SANS_BOLD, 13, theme->quiet),
                           view_span_of(i4_switch_name(net, column, row, name)));
    }
}

static uint32_t pass_colour(const struct view *view, uint32_t pass)
{
    const struct view_theme *theme = view->theme;
    const uint32_t colours[] = {theme->route, theme->accent, theme->mask, theme->literal};
    return colours[pass % I4_COUNT(colours)];
}

/* The pass under way; at rest, every pass in a colour of its own, the first on top. */
static void draw_routes(struct view *view, const struct board *board)
{
    const struct i4_plan *plan = board->plan;
    const double thickness = clamp(board->pitch / 13, 1, 3.5);
    const uint32_t chosen = i4_routes_word_of(&view->routes, view->pe);
    struct view_path path;
    for (size_t i = 0; i < plan->conflicts.count; i++) {
        const struct i4_clash *clash = &plan->conflicts.items[i];
        const struct box box = switch_box(board, clash->column, clash->row);
        if (clash->column == board->net->columns)
            continue;
        view_stroke_round(&view->canvas, box, box.width / 6, thickness, view->theme->alarm);
    }
    for (size_t i = plan->pairs.count; i-- > 0;) {
        const uint32_t pair = plan->order[i];
        if (pair % board->stride || (board->moving && plan->passes[pair] != board->pass.index))
            continue;
        trace(board, pair, &path);
        view_path_stroke(view, &path, thickness, pass_colour(view, plan->passes[pair]));
    }
    if (chosen != I4_NOWHERE && !board->moving && board->net->size > 16) {
        trace(board, chosen, &path);
        view_path_stroke(view, &path, thickness + 1.5, view->theme->text);
    }
}

static struct box terminal_box(const struct board *board, double x, uint32_t line)
{
    return box_around((struct point){x, line_y(board, line)}, TERMINAL,
                      fmax(fmin(board->pitch * 0.84, 36), 1));
}

static void draw_terminal(struct view *view, const struct board *board, uint32_t pe, bool is_output,
                          const struct view_lettering *lettering)
{
    const struct i4_step *effect = view->run->effect;
    const double side = is_output ? 1 : -1;
    const double edge = is_output ? box_right(board->field) : board->field.x;
    const struct box box = terminal_box(board, edge + side * TERMINAL / 2, pe);
    const uint64_t word = is_output     ? view->run->machine->registers[I4_RGR][pe]
                          : board->plan ? effect->registers[effect->instruction->unit][pe]
                                        : 0;
    const bool is_filled = is_output ? !board->moving : board->plan != NULL;
    const uint32_t colour = is_filled ? view_heat_colour(board->heat, word) : view->theme->raised;
    view_fill_round(&view->canvas, box, box.height / 5, colour);
    if (is_filled)
        view_draw_value(view, box, lettering, word, view_theme_ink(colour));
    if (pe % (1U << i4_log2_ceil((uint64_t)ceil(12 / board->pitch))) == 0)
        view_text(
            &view->canvas,
            box_around((struct point){edge + side * (TERMINAL + NUMBER / 2.0), line_y(board, pe)},
                       NUMBER - 2, 16),
            view_centred(pe == view->pe ? VIEW_SANS_BOLD : VIEW_SANS,
                         clamp(board->pitch / 2, 11, 16),
                         pe == view->pe ? view->theme->text : view->theme->quiet),
            "%" PRIu32, pe);
    view_add_target(view, box, VIEW_CHOOSE_PE, (int)pe);
}

/* The words of a pass advance side by side, whatever the lengths of their wires. */
static struct point abreast(const struct view_path *path, double x)
{
    size_t i = 1;
    while (i + 1 < path->count && path->points[i].x < x)
        i++;
    const struct point from = path->points[i - 1];
    return point_between(from, path->points[i],
                         clamp((x - from.x) / (path->points[i].x - from.x), 0, 1));
}

static void draw_words(struct view *view, const struct board *board)
{
    const struct i4_machine *machine = view->run->machine;
    const struct box size = terminal_box(board, 0, 0);
    struct view_lettering lettering =
        view_lettering_for((struct point){size.width, size.height}, board->heat->format);
    for (uint32_t pe = 0; pe < machine->config.pes; pe++)
        view_lettering_admit(&lettering, machine->registers[I4_RGR][pe]);
    for (uint32_t pe = 0; pe < machine->config.pes; pe++) {
        draw_terminal(view, board, pe, false, &lettering);
        draw_terminal(view, board, pe, true, &lettering);
    }
    for (uint32_t pair = 0; board->moving && pair < board->plan->pairs.count; pair++) {
        const uint32_t pass = board->plan->passes[pair];
        struct view_path path;
        if (pass > board->pass.index)
            continue;
        trace(board, pair, &path);
        const double share = pass < board->pass.index ? 1 : ease(board->pass.share);
        struct point at = abreast(&path, board->field.x + share * board->field.width);
        at.x += (share - 0.5) * TERMINAL;
        view_draw_token(view, box_around(at, fmin(size.width, 2.4 * size.height + 4), size.height),
                        board->heat, &lettering, view_moving_word(view, pair));
    }
}

static void draw_titles(struct view *view, const struct board *board, struct box row)
{
    const struct view_style style = view_centred(VIEW_SANS, 13, view->theme->quiet);
    view_fill(&view->canvas, row, view->theme->panel);
    for (unsigned column = 0; column < board->net->columns; column++) {
        const struct point at = {box_centre(switch_box(board, column, 0)).x, box_centre(row).y};
        view_text(&view->canvas, box_around(at, board->spacing, TITLES), style, "%s%u",
                  board->spacing > 56 ? "stage " : "", i4_multistage_stage(board->net, column));
    }
}

static void draw_key(struct view *view, const struct board *board, struct box row)
{
    const struct i4_plan *plan = board->plan;
    char text[64];
    view_fill(&view->canvas, row, view->theme->panel);
    if (!plan)
        return;
    snprintf(text, sizeof text, "%zu conflict%s", plan->conflicts.count,
             i4_plural(plan->conflicts.count));
    view_draw_pill(view, &row, text,
                   plan->conflicts.count ? view->theme->alarm : view->theme->quiet);
    for (uint32_t pass = 0; pass < plan->pass_count && row.width > 60; pass++) {
        const bool is_lit = !board->moving || pass == board->pass.index;
        const struct view_style style =
            view_style(VIEW_SANS_BOLD, 14, is_lit ? pass_colour(view, pass) : view->theme->link);
        const char *word = pass == 0 || plan->pass_count <= 4 ? "pass " : "";
        box_cut_left(&row, 14 + view_text(&view->canvas, row, style, "%s%" PRIu32, word, pass + 1));
    }
}

void view_draw_switches(struct view *view, struct box window, const struct view_heat *heat)
{
    const struct i4_multistage *net = &view->routes.stages;
    struct board board = {.net = net, .plan = view->routes.plan, .heat = heat};
    const struct box titles = box_cut_top(&window, TITLES);
    const struct box key = box_cut_bottom(&window, TITLES + 6);
    const double height = clamp(window.height, 1, LARGEST_PITCH * net->size);
    const struct box picture = view_fit_camera(view, window, (struct point){window.width, height},
                                               CLOSEST_LINES * net->size / height);
    /* Zooming only spreads the lines, so both ends stay in sight. */
    board.field = box_inset((struct box){window.x, picture.y, window.width, picture.height},
                            TERMINAL + NUMBER, 0);
    board.pitch = picture.height / net->size;
    board.spacing = board.field.width / (net->columns + 0.6);
    board.width = fmin(board.spacing * 0.4, fmax(board.pitch, 16));
    board.stride = board.pitch >= 3 ? 1 : (uint32_t)(4 / board.pitch) | 1;
    board.moving = board.plan && view->player.phase < 1;
    board.pass = view_leg_at(view->routes.legs, view->player.phase);
    for (uint32_t input = 0; input < net->size && board.stride == 1; input++)
        view_stroke_line(&view->canvas, (struct point){board.field.x, line_y(&board, input)},
                         entrance(&board, 0, i4_multistage_enter(net, input)),
                         clamp(board.pitch / 24, 1, 2), view->theme->rule);
    for (unsigned column = 0; column < net->columns; column++)
        draw_column(view, &board, column);
    if (board.plan)
        draw_routes(view, &board);
    draw_words(view, &board);
    draw_titles(view, &board, titles);
    draw_key(view, &board, key);
}
