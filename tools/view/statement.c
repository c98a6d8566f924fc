/* One line of source, coloured. It only has to look right, so it needs no grammar. */
#include <string.h>

#include "base/ascii.h"
#include "base/path.h"
#include "view/panels.h"

enum { LONGEST_MNEMONIC = 15 };

uint32_t view_class_colour(const struct view *view, enum i4_class class)
{
    if (class == I4_CLASS_HOP)
        return view->theme->route;
    if (class == I4_CLASS_MODE)
        return view->theme->mask;
    return i4_class_is_work(class) ? view->theme->accent : view->theme->text;
}

static bool starts_with(struct view_span text, size_t at, const char *prefix)
{
    return text.length - at >= strlen(prefix) && !memcmp(text.bytes + at, prefix, strlen(prefix));
}

struct view_span view_cut_comment(const struct view *view, struct view_span *line)
{
    const bool is_ask = view->is_ask || i4_path_has_suffix(view->source->name, ".ask");
    bool quoted = false;
    bool begun = false;
    size_t at = 0;
    for (; at < line->length; at++) {
        const char byte = line->bytes[at];
        if (!quoted && ((byte == ';' && !is_ask) || byte == '%' || starts_with(*line, at, "；") ||
                        (!begun && (byte == '#' || starts_with(*line, at, "//")))))
            break;
        quoted ^= byte == '"';
        begun |= !i4_is_space((unsigned char)byte);
    }
    const struct view_span comment = {line->bytes + at, line->length - at};
    while (at > 0 && i4_is_space((unsigned char)line->bytes[at - 1]))
        at--;
    line->length = at;
    return comment;
}

static bool is_word(char byte)
{
    return i4_is_alnum((unsigned char)byte) || byte & 0x80 || (byte && strchr("_@$=.", byte));
}

static struct view_span take_token(struct view_span *text)
{
    const char first = text->bytes[0];
    size_t end = 1;
    if (first == '"') {
        const char *close = memchr(text->bytes + 1, '"', text->length - 1);
        end = close ? (size_t)(close - text->bytes) + 1 : text->length;
    }
    while (end < text->length &&
           (i4_is_space((unsigned char)first) ? i4_is_space((unsigned char)text->bytes[end])
                                              : is_word(first) && is_word(text->bytes[end])))
        end++;
    const struct view_span token = {text->bytes, end};
    *text = (struct view_span){text->bytes + end, text->length - end};
    return token;
}

static int find_opcode(struct view_span word)
{
    char mnemonic[LONGEST_MNEMONIC + 1] = "";
    if (word.length > LONGEST_MNEMONIC)
        return -1;
    memcpy(mnemonic, word.bytes, word.length);
    return i4_opcode_find(mnemonic);
}

enum purpose { MEASURE, DRAW, DRAW_SHORTENED };

/* Returns the width that it takes. */
static double lay_out(struct view *view, struct box box, double size, struct view_span text,
                      enum purpose purpose)
{
    const double start = box.x;
    bool has_mnemonic = false;
    while (text.length > 0 && box.width > 0) {
        const struct view_span rest = text;
        struct view_span token = take_token(&text);
        struct view_style style = view_style(VIEW_MONO, size, view->theme->text);
        const char first = token.bytes[0];
        if (i4_is_space((unsigned char)first)) {
            token = view_span_of(box.x == start ? "  " : " ");
        } else if (!has_mnemonic && is_word(first) && !starts_with(text, 0, ":")) {
            const int opcode = find_opcode(token);
            has_mnemonic = true;
            style.face = VIEW_MONO_BOLD;
            if (opcode >= 0)
                style.colour = view_class_colour(view, i4_opcodes[opcode].cost);
        } else if (first == '"' || first == '=' || i4_is_digit((unsigned char)first)) {
            style.colour = view->theme->literal;
        }
        double width = view_text_width(&view->canvas, style, token);
        /* With no room for an ellipsis after it, it is cut off together with the rest. */
        if (purpose == DRAW_SHORTENED && width + size > box.width) {
            token = rest;
            text.length = 0;
            width = fmin(view_text_width(&view->canvas, style, token), box.width);
        }
        const struct box room = box_cut_left(&box, width);
        if (purpose != MEASURE)
            view_text_span(&view->canvas, room, style, token);
    }
    return box.x - start;
}

double view_draw_statement(struct view *view, struct box box, double size, struct view_span text)
{
    const struct box wide = {box.x, box.y, 2 * box.width, box.height};
    const double smallest = size * 0.8;
    bool overflows = lay_out(view, wide, size, text, MEASURE) > box.width;
    while (overflows && size - 1 >= smallest)
        overflows = lay_out(view, wide, --size, text, MEASURE) > box.width;
    return lay_out(view, box, size, text, overflows ? DRAW_SHORTENED : DRAW);
}
