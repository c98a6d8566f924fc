#include "view/text.h"

#include <stdio.h>
#include <string.h>

#include "base/unicode.h"

enum { LONGEST_TEXT = 1024, REPLACEMENT = 0xFFFD, FIRST_IDEOGRAPH = 0x2E80 };

/* A face at a size in pixels. */
struct type {
    struct view_fonts *fonts;
    enum view_face face;
    int size;
};

struct view_span view_span_of(const char *text)
{
    return (struct view_span){text, strlen(text)};
}

static struct type type_of(const struct view_canvas *canvas, struct view_style style)
{
    return (struct type){canvas->fonts, style.face,
                         (int)clamp(style.size * canvas->scale + 0.5, 4, 600)};
}

static const struct view_glyph *next_glyph(struct type type, struct view_span text, size_t *at)
{
    int32_t character = i4_utf8_next(text.bytes, text.length, at);
    if (character == '\t' || character == '\r')
        character = ' ';
    else if (character < 0 || !i4_char_is_printable(character))
        character = REPLACEMENT;
    return view_fonts_glyph(type.fonts, type.face, type.size, (uint32_t)character);
}

/* The bytes that fit in `room` pixels, and in *width the pixels that they take. */
static size_t fit(struct type type, struct view_span text, double room, double *width)
{
    *width = 0;
    for (size_t at = 0; at < text.length;) {
        const size_t start = at;
        const int advance = next_glyph(type, text, &at)->advance;
        if (*width + advance > room + 0.5)
            return start;
        *width += advance;
    }
    return text.length;
}

double view_text_width(const struct view_canvas *canvas, struct view_style style,
                       struct view_span text)
{
    double width = 0;
    fit(type_of(canvas, style), text, canvas->width, &width);
    return width / canvas->scale;
}

static void paint_glyph(struct view_canvas *canvas, const struct view_glyph *glyph, int left,
                        int top, uint32_t colour)
{
    const struct view_pixels *clip = &canvas->clip_pixels;
    const int first = left < clip->left ? clip->left - left : 0;
    const int last = left + glyph->width > clip->right ? clip->right - left : glyph->width;
    for (int y = top < clip->top ? clip->top - top : 0; y < glyph->height && top + y < clip->bottom;
         y++) {
        const uint8_t *coverage = glyph->coverage + (size_t)y * (size_t)glyph->width;
        uint32_t *row = view_canvas_row(canvas, top + y);
        for (int x = first; x < last; x++)
            if (coverage[x])
                row[left + x] = view_colour_blend(row[left + x], colour, coverage[x] + 1U);
    }
}

static int paint(struct view_canvas *canvas, struct type type, struct view_span text, int pen,
                 int baseline, uint32_t colour)
{
    for (size_t at = 0; at < text.length;) {
        const struct view_glyph *glyph = next_glyph(type, text, &at);
        paint_glyph(canvas, glyph, pen + glyph->left, baseline + glyph->top, colour);
        pen += glyph->advance;
    }
    return pen;
}

double view_text_span(struct view_canvas *canvas, struct box box, struct view_style style,
                      struct view_span text)
{
    struct type type = type_of(canvas, style);
    const double room = box.width * canvas->scale;
    const int smallest = style.shrinks ? type.size * 3 / 5 : type.size;
    struct view_span ellipsis = {"", 0};
    double width = 0;
    size_t fitted = fit(type, text, room, &width);
    while (fitted < text.length && type.size > smallest) {
        type.size--;
        fitted = fit(type, text, room, &width);
    }
    if (fitted < text.length) {
        double extra = 0;
        ellipsis = view_span_of("…");
        ellipsis.length = fit(type, ellipsis, room, &extra);
        text.length = fit(type, text, room - extra, &width);
        width += extra;
    }
    const double x = box.x * canvas->scale + (room - width) * (int)style.align / 2;
    const int baseline = (int)floor(box_centre(box).y * canvas->scale + type.size * 0.36 + 0.5);
    const int pen = paint(canvas, type, text, (int)floor(x + 0.5), baseline, style.colour);
    paint(canvas, type, ellipsis, pen, baseline, style.colour);
    if (canvas->transcript)
        i4_text_printf(canvas->transcript, "%.*s%.*s\n", (int)text.length, text.bytes,
                       (int)ellipsis.length, ellipsis.bytes);
    return width / canvas->scale;
}

double view_text(struct view_canvas *canvas, struct box box, struct view_style style,
                 const char *format, ...)
{
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return view_text_span(canvas, box, style, view_span_of(text));
}

/* Chinese has no spaces, and may be broken before any character. */
static bool may_break(struct view_span text, size_t at)
{
    return text.bytes[at] == ' ' || i4_utf8_next(text.bytes, text.length, &at) >= FIRST_IDEOGRAPH;
}

struct view_span view_text_take_line(const struct view_canvas *canvas, struct view_style style,
                                     double width, struct view_span *text)
{
    double used = 0;
    size_t end = fit(type_of(canvas, style), *text, width * canvas->scale, &used);
    size_t gap = end;
    while (gap > 0 && gap < text->length && !may_break(*text, gap))
        gap--;
    if (gap > 0)
        end = gap;
    else if (end == 0 && text->length > 0)
        i4_utf8_next(text->bytes, text->length, &end);
    const struct view_span line = {text->bytes, end};
    while (end < text->length && text->bytes[end] == ' ')
        end++;
    *text = (struct view_span){text->bytes + end, text->length - end};
    return line;
}

void view_text_wrap(struct view_canvas *canvas, struct box box, double line,
                    struct view_style style, struct view_span text)
{
    while (text.length > 0 && box.height >= 2 * line - 0.5)
        view_text_span(canvas, box_cut_top(&box, line), style,
                       view_text_take_line(canvas, style, box.width, &text));
    view_text_span(canvas, box_cut_top(&box, line), style, text);
}

unsigned view_text_count_lines(const struct view_canvas *canvas, double width,
                               struct view_style style, struct view_span text, unsigned max)
{
    unsigned lines = 0;
    do
        view_text_take_line(canvas, style, width, &text);
    while (++lines < max && text.length > 0);
    return lines;
}
