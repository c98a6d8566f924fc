/* Points and boxes, in the layout's own units. Only the canvas knows of pixels. */
#ifndef I4_VIEW_GEOMETRY_H
#define I4_VIEW_GEOMETRY_H

#include <math.h>
#include <stdbool.h>

#include "base/number.h"

struct point {
    double x;
    double y;
};

struct box {
    double x;
    double y;
    double width;
    double height;
};

/* A NaN gives `min`. */
static inline double clamp(double value, double min, double max)
{
    const double raised = I4_MAX(value, min);
    return I4_MIN(raised, max);
}

/* From 0 to 1, slowly at both ends. */
static inline double ease(double share)
{
    const double t = clamp(share, 0, 1);
    return t * t * (3 - 2 * t);
}

static inline struct point point_between(struct point a, struct point b, double share)
{
    return (struct point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static inline double point_distance(struct point a, struct point b)
{
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

static inline double box_right(struct box box)
{
    return box.x + box.width;
}

static inline double box_bottom(struct box box)
{
    return box.y + box.height;
}

static inline struct point box_centre(struct box box)
{
    return (struct point){box.x + box.width / 2, box.y + box.height / 2};
}

static inline struct box box_around(struct point centre, double width, double height)
{
    return (struct box){centre.x - width / 2, centre.y - height / 2, width, height};
}

static inline struct box box_inset(struct box box, double x, double y)
{
    return (struct box){box.x + x, box.y + y, I4_MAX(box.width - 2 * x, 0),
                        I4_MAX(box.height - 2 * y, 0)};
}

static inline bool box_holds(struct box box, struct point point)
{
    return point.x >= box.x && point.x < box_right(box) && point.y >= box.y &&
           point.y < box_bottom(box);
}

static inline struct box box_overlap(struct box a, struct box b)
{
    const double x = I4_MAX(a.x, b.x);
    const double y = I4_MAX(a.y, b.y);
    const double right = I4_MIN(box_right(a), box_right(b));
    const double bottom = I4_MIN(box_bottom(a), box_bottom(b));
    return (struct box){x, y, I4_MAX(right - x, 0), I4_MAX(bottom - y, 0)};
}

/* Each of these takes a strip off one side of *box, or as much as there is, and returns it. */

static inline struct box box_cut_top(struct box *box, double height)
{
    const struct box strip = {box->x, box->y, box->width, I4_MIN(height, box->height)};
    box->y += strip.height;
    box->height -= strip.height;
    return strip;
}

static inline struct box box_cut_bottom(struct box *box, double height)
{
    const double taken = I4_MIN(height, box->height);
    box->height -= taken;
    return (struct box){box->x, box_bottom(*box), box->width, taken};
}

static inline struct box box_cut_left(struct box *box, double width)
{
    const struct box strip = {box->x, box->y, I4_MIN(width, box->width), box->height};
    box->x += strip.width;
    box->width -= strip.width;
    return strip;
}

static inline struct box box_cut_right(struct box *box, double width)
{
    const double taken = I4_MIN(width, box->width);
    box->width -= taken;
    return (struct box){box_right(*box), box->y, taken, box->height};
}

#endif
