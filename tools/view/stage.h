/* The parts of the stage: the heat scale, the array, the links and the diagrams. */
#ifndef I4_VIEW_STAGE_H
#define I4_VIEW_STAGE_H

#include "view/panels.h"

/* ---- heat.c ---- */

struct view_heat {
    enum view_format format;
    double low; /* of the finite values */
    double high;
    double factor;   /* from half of a value's height above `low` to its colour's number */
    bool has_others; /* infinities or NaNs */
    bool is_empty;   /* a matrix that nothing has been written to */
    uint32_t colours[VIEW_HEATS];
};

/* The words of a place as they are, or as they were before the last step; NULL if they do not lie
 * side by side. */
const uint64_t *view_words_of(const struct view *view, const struct i4_place *place, bool before);

/* To those words. */
void view_heat_fit(struct view_heat *heat, const struct view *view, const struct i4_place *place,
                   bool before);

/* Black to white. The scale takes in 0 to 255 at least, as a picture's does, unless no value is
 * above 1. */
void view_heat_make_grey(struct view_heat *heat);

static inline uint32_t view_heat_colour(const struct view_heat *heat, uint64_t word)
{
    const double value = view_number_value(word, heat->format);
    if (!isfinite(value))
        return VIEW_NOT_FINITE_COLOUR;
    const double number = (value / 2 - heat->low / 2) * heat->factor;
    return heat->colours[(int)clamp(number, 0, VIEW_HEATS - 1)];
}

/* A coloured square with its meaning, taken off the right of *row. */
void view_draw_key(struct view *view, struct box *row, uint32_t colour, const char *label);

/* The colours, between the lowest and the highest value. */
void view_draw_scale(struct view *view, struct box row, const struct view_heat *heat,
                     const struct i4_place *place);
void view_draw_legend(struct view *view, struct box row, const struct view_heat *heat,
                      const struct i4_place *place);

/* Writes a PE's number in the corner of a cell that is large enough, and returns the room left. */
struct box view_draw_number(struct view *view, struct box cell, uint32_t number, uint32_t colour);

/* How the numbers in a set of boxes are written. */
struct view_lettering {
    enum view_format format;
    size_t room;    /* the characters that a number is rounded to */
    size_t longest; /* of those that it has been shown */
    struct point box;
};

struct view_lettering view_lettering_for(struct point box, enum view_format format);

/* Makes the letters small enough for this word too. */
void view_lettering_admit(struct view_lettering *lettering, uint64_t word);

/* Draws nothing if it would be too small to read. */
void view_draw_value(struct view *view, struct box box, const struct view_lettering *lettering,
                     uint64_t word, uint32_t colour);

/* ---- stage.c ---- */

/* Where a picture of that size, at a zoom of 1, lies in the window. */
struct box view_fit_camera(struct view *view, struct box window, struct point size,
                           double max_zoom);

/* ---- links.c ---- */

/* Where nodes are on the screen: as the PE grid, or by the network's layout. */
struct view_map {
    const struct i4_layout *layout; /* NULL for the grid */
    bool is_straight;               /* no link passes behind a node */
    uint32_t columns;
    uint32_t rows;
    uint32_t last_column; /* of the last row, which may be short */
    struct point origin;  /* the middle of the node at (0, 0) */
    struct point pitch;
    struct point cell; /* a node's size */
};

struct box view_map_cell(const struct view_map *map, uint32_t node);

enum { VIEW_PATH_POINTS = 2 * I4_MULTISTAGE_MAX_COLUMNS + 4 };

struct view_path {
    size_t count;
    struct point points[VIEW_PATH_POINTS];
};

void view_path_add(struct view_path *path, struct point point);
void view_path_stroke(struct view *view, const struct view_path *path, double thickness,
                      uint32_t colour);

/* Beneath the nodes: the links, and those in use. Above them: the words on their way. */
void view_draw_links(struct view *view, const struct view_map *map);
void view_draw_words(struct view *view, const struct view_map *map);

/* The value of a word of the last transfer. */
uint64_t view_moving_word(const struct view *view, size_t index);

/* A word in a box of its own colour, ringed. */
void view_draw_token(struct view *view, struct box box, const struct view_heat *heat,
                     const struct view_lettering *lettering, uint64_t word);

/* ---- The scenes, a file each ---- */

/* The cells of a picture that a window shows. */
struct view_pixels view_cells_in(struct box picture, struct box window, struct i4_dimensions shape);

void view_draw_array(struct view *view, struct box window, const struct view_heat *heat);
void view_draw_nodes(struct view *view, struct box window, const struct i4_place *place,
                     const struct view_heat *heat);
void view_draw_switches(struct view *view, struct box window, const struct view_heat *heat);

/* With `zooms`, they share the camera. */
void view_draw_matrices(struct view *view, struct box box, bool zooms);
void view_draw_table(struct view *view, struct box box);

/* The marks' meanings, and the word that was clicked. */
void view_draw_memory_legend(struct view *view, struct box row);

/* The colour of a word that the last step read or wrote. */
static inline uint32_t view_access_colour(const struct view *view, enum i4_access access)
{
    return access == I4_ACCESS_WRITE ? view->theme->route : view->theme->accent;
}

enum { VIEW_MAX_BANK_COLUMNS = 128 };

void view_draw_banks(struct view *view, struct box box);

#endif
