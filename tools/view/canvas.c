#include "view/canvas.h"

#include <stdlib.h>

bool view_canvas_resize(struct view_canvas *canvas, int width, int height, struct i4_error *error)
{
    if (width == canvas->width && height == canvas->height)
        return true;
    uint32_t *pixels = calloc((size_t)width * (size_t)height, sizeof *pixels);
    if (!pixels)
        return i4_fail_memory(error);
    free(canvas->pixels);
    canvas->pixels = pixels;
    canvas->width = width;
    canvas->height = height;
    view_canvas_begin(canvas, 1);
    return true;
}

void view_canvas_free(struct view_canvas *canvas)
{
    free(canvas->pixels);
    *canvas = (struct view_canvas){0};
}

struct box view_canvas_begin(struct view_canvas *canvas, double scale)
{
    const struct box whole = {0, 0, canvas->width / scale, canvas->height / scale};
    canvas->scale = scale;
    view_canvas_clip(canvas, whole);
    return whole;
}

struct box view_canvas_clip(struct view_canvas *canvas, struct box box)
{
    const struct box old = canvas->clip;
    canvas->clip = box;
    canvas->clip_pixels = (struct view_pixels){0, 0, canvas->width, canvas->height};
    canvas->clip_pixels = view_canvas_cover(canvas, box);
    return old;
}

/* Edges are rounded to whole pixels, which keeps them sharp at every scale. */
static struct box snap(const struct view_canvas *canvas, struct box box)
{
    const double x = floor(box.x * canvas->scale + 0.5);
    const double y = floor(box.y * canvas->scale + 0.5);
    return (struct box){x, y, floor(box_right(box) * canvas->scale + 0.5) - x,
                        floor(box_bottom(box) * canvas->scale + 0.5) - y};
}

static struct view_pixels clip(const struct view_canvas *canvas, struct box area)
{
    const struct view_pixels *limit = &canvas->clip_pixels;
    return (struct view_pixels){(int)clamp(area.x, limit->left, limit->right),
                                (int)clamp(area.y, limit->top, limit->bottom),
                                (int)clamp(box_right(area), limit->left, limit->right),
                                (int)clamp(box_bottom(area), limit->top, limit->bottom)};
}

struct view_pixels view_canvas_cover(const struct view_canvas *canvas, struct box box)
{
    return clip(canvas, snap(canvas, box));
}

static void fill_pixels(struct view_canvas *canvas, struct box area, uint32_t colour)
{
    const struct view_pixels cover = clip(canvas, area);
    for (int y = cover.top; y < cover.bottom; y++) {
        uint32_t *row = view_canvas_row(canvas, y);
        for (int x = cover.left; x < cover.right; x++)
            row[x] = colour;
    }
}

void view_fill(struct view_canvas *canvas, struct box box, uint32_t colour)
{
    fill_pixels(canvas, snap(canvas, box), colour);
}

/* The part of a ring that lies in `area`. */
static void fill_ring(struct view_canvas *canvas, struct box area, struct point centre,
                      double inner, double outer, uint32_t colour)
{
    const struct view_pixels cover = clip(canvas, area);
    for (int y = cover.top; y < cover.bottom; y++) {
        uint32_t *row = view_canvas_row(canvas, y);
        for (int x = cover.left; x < cover.right; x++) {
            const double distance = point_distance(centre, (struct point){x + 0.5, y + 0.5});
            row[x] =
                view_colour_mix(row[x], colour, I4_MIN(outer - distance, distance - inner) + 0.5);
        }
    }
}

static void fill_corners(struct view_canvas *canvas, struct box area, double inner, double radius,
                         uint32_t colour)
{
    for (int corner = 0; corner < 4; corner++) {
        const bool right = corner & 1;
        const bool low = corner & 2;
        const struct point centre = {right ? box_right(area) - radius : area.x + radius,
                                     low ? box_bottom(area) - radius : area.y + radius};
        const struct box square = {right ? centre.x : area.x, low ? centre.y : area.y, radius,
                                   radius};
        fill_ring(canvas, square, centre, inner, radius, colour);
    }
}

static double fit_radius(struct box area, double radius)
{
    return floor(clamp(radius, 0, fmin(area.width, area.height) / 2));
}

void view_fill_round(struct view_canvas *canvas, struct box box, double radius, uint32_t colour)
{
    const struct box area = snap(canvas, box);
    const double r = fit_radius(area, radius * canvas->scale);
    struct box ends = box_inset(area, r, 0);
    fill_pixels(canvas, box_inset(area, 0, r), colour);
    fill_pixels(canvas, box_cut_top(&ends, r), colour);
    fill_pixels(canvas, box_cut_bottom(&ends, r), colour);
    fill_corners(canvas, area, -1, r, colour);
}

void view_stroke_round(struct view_canvas *canvas, struct box box, double radius, double thickness,
                       uint32_t colour)
{
    const struct box area = snap(canvas, box);
    const double t = fmax(floor(thickness * canvas->scale + 0.5), 1);
    const double r = fit_radius(area, fmax(radius * canvas->scale, t));
    struct box ends = box_inset(area, r, 0);
    struct box sides = box_inset(area, 0, r);
    fill_pixels(canvas, box_cut_top(&ends, t), colour);
    fill_pixels(canvas, box_cut_bottom(&ends, t), colour);
    fill_pixels(canvas, box_cut_left(&sides, t), colour);
    fill_pixels(canvas, box_cut_right(&sides, t), colour);
    fill_corners(canvas, area, r - t, r, colour);
}

static struct point to_pixels(const struct view_canvas *canvas, struct point point)
{
    return (struct point){point.x * canvas->scale, point.y * canvas->scale};
}

void view_fill_disc(struct view_canvas *canvas, struct point centre, double radius, uint32_t colour)
{
    const struct point at = to_pixels(canvas, centre);
    const double r = radius * canvas->scale;
    fill_ring(canvas, box_around(at, 2 * r + 3, 2 * r + 3), at, -1, r, colour);
}

static struct box bound(const struct point *points, size_t count, double margin)
{
    struct point min = points[0];
    struct point max = points[0];
    for (size_t i = 1; i < count; i++) {
        min = (struct point){fmin(min.x, points[i].x), fmin(min.y, points[i].y)};
        max = (struct point){fmax(max.x, points[i].x), fmax(max.y, points[i].y)};
    }
    return box_inset((struct box){min.x, min.y, max.x - min.x, max.y - min.y}, -margin, -margin);
}

/* A box whose edges need not fall between pixels. */
static void fill_smooth(struct view_canvas *canvas, struct box area, uint32_t colour)
{
    const struct view_pixels cover =
        clip(canvas, (struct box){area.x, area.y, area.width + 1, area.height + 1});
    for (int y = cover.top; y < cover.bottom; y++) {
        uint32_t *row = view_canvas_row(canvas, y);
        const double height = I4_MIN(box_bottom(area), y + 1) - I4_MAX(area.y, y);
        const uint32_t weight = (uint32_t)(clamp(height, 0, 1) * 256);
        for (int x = cover.left + 1; x < cover.right - 1; x++)
            row[x] = view_colour_blend(row[x], colour, weight);
        for (int x = cover.left; x < cover.right;
             x += x + 1 < cover.right ? cover.right - 1 - x : 1)
            row[x] = view_colour_mix(row[x], colour,
                                     height * (I4_MIN(box_right(area), x + 1) - I4_MAX(area.x, x)));
    }
}

static void stroke_slanted(struct view_canvas *canvas, const struct point ends[2], double thickness,
                           uint32_t colour)
{
    const struct point a = ends[0];
    const struct point along = {ends[1].x - a.x, ends[1].y - a.y};
    const double length = fmax(point_distance(a, ends[1]), 1e-6);
    const double reach = thickness / 2 + 0.5;
    const struct view_pixels cover = clip(canvas, bound(ends, 2, reach + 1));
    /* Of each row, only the pixels near the line's crossing are looked at. */
    const bool is_level = fabs(along.y) < 1e-3;
    const double slope = is_level ? 0 : along.x / along.y;
    const double spread = is_level ? INFINITY : reach * length / fabs(along.y) + 1;
    const double inverse = 1 / (length * length);
    for (int y = cover.top; y < cover.bottom; y++) {
        uint32_t *row = view_canvas_row(canvas, y);
        const double crossing = a.x + (y + 0.5 - a.y) * slope;
        const int right = (int)clamp(crossing + spread, cover.left, cover.right);
        for (int x = (int)clamp(crossing - spread, cover.left, cover.right); x < right; x++) {
            const struct point at = {x + 0.5, y + 0.5};
            const double share = ((at.x - a.x) * along.x + (at.y - a.y) * along.y) * inverse;
            const struct point nearest = point_between(a, ends[1], clamp(share, 0, 1));
            row[x] = view_colour_mix(row[x], colour, reach - point_distance(at, nearest));
        }
    }
}

/* Most wires are thin and run along an axis; those are drawn as boxes, which is much faster. */
void view_stroke_line(struct view_canvas *canvas, struct point from, struct point to,
                      double thickness, uint32_t colour)
{
    const struct point ends[] = {to_pixels(canvas, from), to_pixels(canvas, to)};
    const bool is_on_axis =
        fabs(ends[0].x - ends[1].x) < 1e-3 || fabs(ends[0].y - ends[1].y) < 1e-3;
    if (is_on_axis && thickness <= 4)
        fill_smooth(canvas, bound(ends, 2, thickness * canvas->scale / 2), colour);
    else
        stroke_slanted(canvas, ends, thickness * canvas->scale, colour);
}

/* How far a point lies to one side of the line through a and b. */
static double side(struct point a, struct point b, struct point point)
{
    return ((b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x)) / point_distance(a, b);
}

void view_fill_triangle(struct view_canvas *canvas, const struct point corners[3], uint32_t colour)
{
    const struct point p[] = {to_pixels(canvas, corners[0]), to_pixels(canvas, corners[1]),
                              to_pixels(canvas, corners[2])};
    const double turn = side(p[0], p[1], p[2]) < 0 ? -1 : 1;
    const struct view_pixels cover = clip(canvas, bound(p, 3, 1));
    for (int y = cover.top; y < cover.bottom; y++) {
        uint32_t *row = view_canvas_row(canvas, y);
        for (int x = cover.left; x < cover.right; x++) {
            double depth = 1;
            for (int i = 0; i < 3; i++)
                depth = fmin(depth,
                             turn * side(p[i], p[(i + 1) % 3], (struct point){x + 0.5, y + 0.5}));
            row[x] = view_colour_mix(row[x], colour, depth + 0.5);
        }
    }
}

void view_fill_arrowhead(struct view_canvas *canvas, struct point from, struct point tip,
                         double length, uint32_t colour)
{
    const double distance = point_distance(from, tip);
    if (distance <= 0)
        return;
    const struct point base = point_between(tip, from, length / distance);
    const struct point wing = {(tip.y - base.y) * 0.62, (base.x - tip.x) * 0.62};
    const struct point corners[] = {
        tip, {base.x + wing.x, base.y + wing.y}, {base.x - wing.x, base.y - wing.y}};
    view_fill_triangle(canvas, corners, colour);
}

void view_fill_veil(struct view_canvas *canvas, struct box box, uint32_t colour, double share)
{
    const struct view_pixels cover = view_canvas_cover(canvas, box);
    const uint32_t weight = (uint32_t)(clamp(share, 0, 1) * 256);
    for (int y = cover.top; y < cover.bottom; y++) {
        uint32_t *row = view_canvas_row(canvas, y);
        for (int x = cover.left; x < cover.right; x++)
            row[x] = view_colour_blend(row[x], colour, weight);
    }
}

void view_fill_hatch(struct view_canvas *canvas, struct box box, uint32_t colour)
{
    const struct view_pixels cover = view_canvas_cover(canvas, box);
    const int period = (int)fmax(8 * canvas->scale, 4);
    const int stripe = period / 4;
    for (int y = cover.top; y < cover.bottom; y++) {
        uint32_t *row = view_canvas_row(canvas, y);
        int place = (cover.left + y) % period;
        for (int x = cover.left; x < cover.right; x++) {
            if (place < stripe)
                row[x] = colour;
            place = place + 1 == period ? 0 : place + 1;
        }
    }
}
