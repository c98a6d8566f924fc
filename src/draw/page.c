#include "draw/page.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/number.h"

enum { MARGIN = 16, TITLE_SIZE = 15, TITLE_HEIGHT = 30, KEY_LINE = 20, SAMPLE = 40 };
enum { MAX_IN_KEY = 32, PAIR_NAME_SIZE = 32, HEAT_LEVELS = 10, HEAT_STEP = 22 };

struct i4_pen i4_diagram_pen(const struct i4_diagram *figure, size_t pair)
{
    size_t first = figure->pairs->multicast ? 0 : pair;
    while (figure->pairs->sources[first] != figure->pairs->sources[pair])
        first++;
    return i4_svg_series_pen(first);
}

struct i4_pen i4_diagram_wire(const struct i4_diagram *figure)
{
    return (struct i4_pen){.stroke = figure->pairs ? I4_FAINT : I4_INK, .width = 1};
}

static struct i4_pen heat_pen(size_t level)
{
    static const char *const colours[HEAT_LEVELS] = {"#c9d3dd", "#f7dc8a", "#f7c35c", "#f5a53c",
                                                     "#f08533", "#e4632e", "#d1402e", "#b22234",
                                                     "#871238", "#520a30"};
    return (struct i4_pen){.stroke = colours[level], .width = 1.2 + 0.35 * (double)level};
}

struct i4_pen i4_diagram_heat_pen(const struct i4_diagram *figure, uint32_t node, uint32_t port)
{
    const double heat = figure->heat(figure->heat_context, node, port);
    return heat_pen((size_t)fmin(fmax(heat * HEAT_LEVELS, 0), HEAT_LEVELS - 1));
}

static void draw_heat_scale(struct i4_point middle, struct i4_text *svg)
{
    const double left = middle.x - HEAT_LEVELS * HEAT_STEP / 2.0;
    for (size_t level = 0; level <= HEAT_LEVELS; level++) {
        const struct i4_point at = {left + (double)level * HEAT_STEP, middle.y};
        if (level < HEAT_LEVELS)
            i4_svg_line(svg, at, (struct i4_point){at.x + HEAT_STEP, at.y}, heat_pen(level));
        if (level % (HEAT_LEVELS / 2) == 0)
            i4_svg_text(svg, (struct i4_point){at.x, at.y + 14}, (struct i4_font){.size = 11},
                        "%zu%%", 100 * level / HEAT_LEVELS);
    }
}

void i4_draw_cross(struct i4_text *svg, struct i4_point at)
{
    const struct i4_pen pen = {.stroke = I4_ALARM, .width = 2.5};
    for (int side = -5; side <= 5; side += 10)
        i4_svg_line(svg, (struct i4_point){at.x - 5, at.y + side},
                    (struct i4_point){at.x + 5, at.y - side}, pen);
}

bool i4_diagram_shows(const struct i4_diagram *figure, size_t pair)
{
    return figure->pass == 0 || figure->plan->passes[pair] + 1 == figure->pass;
}

uint64_t i4_diagram_route(const struct i4_diagram *figure, size_t pair)
{
    return (figure->pass ? figure->plan->pass_routes : figure->plan->routes)[pair];
}

bool i4_diagram_has_failed(const struct i4_diagram *figure, unsigned column, uint32_t row,
                           unsigned port)
{
    for (size_t i = 0; i < figure->failed_count; i++) {
        const struct i4_stage_link *link = &figure->failed[i];
        if (link->column == column && link->row == row && link->port == port)
            return true;
    }
    return false;
}

bool i4_link_starts_here(const struct i4_network *network, uint32_t node, uint32_t port)
{
    const uint32_t next = i4_network_neighbour(network, node, port);
    return next != I4_NO_NODE && next != node &&
           (node < next || i4_network_back_port(network, node, port) == I4_NO_PORT);
}

static char *name_pair(const struct i4_diagram *figure, size_t pair, char out[PAIR_NAME_SIZE])
{
    snprintf(out, PAIR_NAME_SIZE, "%" PRIu32 "→%" PRIu32, figure->pairs->sources[pair],
             figure->pairs->destinations[pair]);
    return out;
}

void i4_diagram_begin_pair(const struct i4_diagram *figure, size_t pair, struct i4_text *svg)
{
    char name[PAIR_NAME_SIZE];
    i4_svg_begin_group(svg, name_pair(figure, pair, name));
}

struct key {
    size_t entries;
    size_t across;
    double pitch;
};

static struct key measure_key(const struct i4_diagram *figure, double width)
{
    struct key key = {0, 1, SAMPLE};
    for (size_t pair = 0; pair < i4_diagram_pair_count(figure); pair++) {
        char name[PAIR_NAME_SIZE];
        key.entries += i4_diagram_shows(figure, pair);
        key.pitch =
            fmax(key.pitch, SAMPLE + 26 + i4_svg_text_width(name_pair(figure, pair, name), 12));
    }
    if (key.entries > MAX_IN_KEY)
        key.entries = 0;
    key.across = (size_t)fmax(1, width / key.pitch);
    const size_t lines = (key.entries + key.across - 1) / key.across;
    if (lines > 1)
        key.across = (key.entries + lines - 1) / lines;
    return key;
}

static void draw_key(const struct i4_diagram *figure, struct key key, struct i4_point corner,
                     struct i4_text *svg)
{
    for (size_t pair = 0, entry = 0; entry < key.entries; pair++) {
        if (!i4_diagram_shows(figure, pair))
            continue;
        const size_t line = entry / key.across;
        const double x = corner.x + (double)(entry++ % key.across) * key.pitch;
        const double y = corner.y + ((double)line + 0.8) * KEY_LINE;
        char name[PAIR_NAME_SIZE];
        i4_svg_line(svg, (struct i4_point){x, y}, (struct i4_point){x + SAMPLE, y},
                    i4_diagram_pen(figure, pair));
        i4_svg_text(svg, (struct i4_point){x + SAMPLE + 6, y},
                    (struct i4_font){.size = 12, .anchor = I4_ANCHOR_START}, "%s",
                    name_pair(figure, pair, name));
    }
}

void i4_page_begin(const struct i4_diagram *figure, struct i4_point extent, struct i4_text *svg)
{
    struct i4_text text = {0};
    i4_text_add(&text, i4_network_spec(figure->network));
    if (figure->caption && *figure->caption)
        i4_text_printf(&text, " — %s", figure->caption);
    const char *title = i4_text_string(&text);
    const double width = fmax(fmax(extent.x, i4_svg_text_width(title, TITLE_SIZE)),
                              figure->heat ? (HEAT_LEVELS + 1) * HEAT_STEP : 0);
    const double left = (extent.x - width) / 2;
    const struct key key = measure_key(figure, width);
    const size_t key_lines = (key.entries + key.across - 1) / key.across + (figure->heat ? 2 : 0);
    i4_svg_begin(svg, (struct i4_point){left - MARGIN, -MARGIN - TITLE_HEIGHT}, width + 2 * MARGIN,
                 extent.y + TITLE_HEIGHT + 2 * MARGIN + (double)key_lines * KEY_LINE, title);
    i4_svg_text(svg, (struct i4_point){extent.x / 2, 8 - TITLE_HEIGHT},
                (struct i4_font){.size = TITLE_SIZE, .bold = true}, "%s", title);
    const double used = (double)I4_MIN(key.entries, key.across) * key.pitch;
    draw_key(figure, key, (struct i4_point){(extent.x - used) / 2 + 10, extent.y}, svg);
    if (figure->heat)
        draw_heat_scale(
            (struct i4_point){extent.x / 2, extent.y + ((double)key_lines - 1) * KEY_LINE}, svg);
    svg->failed |= text.failed;
    i4_text_free(&text);
}
