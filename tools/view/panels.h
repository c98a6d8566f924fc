/* The parts of a frame. Each draws itself in a box and lists its targets. */
#ifndef I4_VIEW_PANELS_H
#define I4_VIEW_PANELS_H

#include "view/view.h"

enum { VIEW_GAP = 10, VIEW_PADDING = 12, VIEW_RADIUS = 10, VIEW_ROW = 22, VIEW_HEADING = 32 };

static inline struct view_style view_style(enum view_face face, double size, uint32_t colour)
{
    return (struct view_style){.face = face, .size = size, .colour = colour};
}

/* These two shrink to fit. */
static inline struct view_style view_centred(enum view_face face, double size, uint32_t colour)
{
    return (struct view_style){face, size, colour, VIEW_CENTRE, true};
}

static inline struct view_style view_flush_right(enum view_face face, double size, uint32_t colour)
{
    return (struct view_style){face, size, colour, VIEW_RIGHT, true};
}

/* ---- widgets.c ---- */

/* True if the pointer is over it. */
bool view_add_target(struct view *view, struct box box, enum view_action action, int argument);

/* The uppermost, or NULL. */
const struct view_target *view_target_at(const struct view *view, struct point point);

/* Draws a panel under its heading, and returns the room within. */
struct box view_draw_card(struct view *view, struct box box, const char *heading);

/* The panel's colour with a little of another. */
uint32_t view_tint(const struct view *view, uint32_t colour);

/* Returns the colour for what is written on it. */
uint32_t view_draw_button(struct view *view, struct view_target target, bool chosen);

enum { VIEW_MIN_TAB = 28, VIEW_TAB_GAP = 4 };

double view_tab_width(const struct view *view, const char *label);

/* A button with a label, taken off the left of *row. It is squeezed, or left out, to fit. */
void view_draw_tab(struct view *view, struct box *row, const char *label, enum view_action action,
                   int argument, bool chosen);

/* A word in a coloured capsule, taken off the right of *row. */
void view_draw_pill(struct view *view, struct box *row, const char *label, uint32_t colour);

/* At the box's right edge, unless all `count` items are in sight. */
void view_draw_scrollbar(struct view *view, struct box box, double first, double shown,
                         double count);

/* ---- source.c ---- */

void view_draw_source(struct view *view, struct box box);

/* The line of the main file that has just run, and the one that runs next; or 0. */
uint32_t view_last_line(const struct view *view);
uint32_t view_next_line(const struct view *view);

/* Coloured by its kind of instruction, and with runs of spaces closed up. A long one is set a
 * little smaller. Returns its width. */
double view_draw_statement(struct view *view, struct box box, double size, struct view_span text);

/* Splits the comment, with its mark, off a line. */
struct view_span view_cut_comment(const struct view *view, struct view_span *line);

uint32_t view_class_colour(const struct view *view, enum i4_class class);

/* ---- banner.c ---- */

struct view_banner {
    struct i4_text statement;
    struct i4_text caption;
    struct i4_text tag;
    uint32_t colour;
};

/* Fills a zeroed banner with words for the last step, or for what has stopped the run. */
void view_banner_fill(const struct view *view, struct view_banner *banner);
void view_banner_free(struct view *view, struct view_banner *banner);
void view_draw_banner(struct view *view, struct box box);

/* ---- The others, a file each ---- */

void view_draw_stage(struct view *view, struct box box);
void view_draw_tabs(struct view *view, struct box row);
void view_draw_inspector(struct view *view, struct box box);
void view_draw_transport(struct view *view, struct box box);
void view_draw_dialog(struct view *view, struct box box);
void view_draw_help(struct view *view, struct box box);

/* These take the room that they need off the top or the bottom of *column. */
void view_draw_control(struct view *view, struct box *column);
void view_draw_statistics(struct view *view, struct box *column);
void view_draw_output(struct view *view, struct box *column);

/* What the stage has; never VIEW_AUTO_SCENE. */
enum view_scene view_scene_shown(const struct view *view);

/* Whether the stage has the network's diagram in place of the array. */
bool view_shows_network(const struct view *view);

#endif
