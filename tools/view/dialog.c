/* The cards over the stage: "go to which step?", and where a word came from. */
#include <inttypes.h>
#include <stdio.h>

#include "commands/debug/reply.h"
#include "view/keys.h"
#include "view/panels.h"

enum { LINE = 21, WHY_WIDTH = 720, FOOTER = 40 };

void view_close_dialog(struct view *view)
{
    i4_text_free(&view->dialog.why);
    view->dialog = (struct view_dialog){0};
}

bool view_type_step(struct view *view, int32_t code)
{
    char *digits = view->dialog.digits;
    const size_t length = strlen(digits);
    uint64_t step = 0;
    struct i4_error error;
    if (code >= '0' && code <= '9')
        digits[length] = (char)(length + 1 < sizeof view->dialog.digits ? code : 0);
    else if (code == VIEW_KEY_BACKSPACE)
        digits[length - (length > 0)] = '\0';
    else if (code == VIEW_KEY_ENTER && i4_count_parse(digits, 0, UINT64_MAX, &step, &error))
        view_seek(view, step);
    else if (code == VIEW_KEY_ENTER || code == VIEW_KEY_ESCAPE)
        view_close_dialog(view);
    else
        return false;
    return true;
}

/* Of a shared name, it is the word that the PE has just reached, or else the first. */
static struct i4_selection chosen_word(const struct view *view, struct i4_place place)
{
    const struct i4_step *step = view->run->effect;
    const struct i4_selection whole = {place, .pe = I4_NO_PE};
    const uint32_t reached = step->shares ? step->addresses[view->pe] - place.address : 0;
    const uint32_t index = place.kind == I4_PLACE_SHARED ? reached : view->pe;
    return i4_selection_word(view->run->machine, &whole, index < place.words ? index : 0);
}

/* The debugger's own command does the work, and its own text is shown. */
void view_ask_why(struct view *view)
{
    const struct i4_place place = view_chosen_place(view);
    const bool was_open = view->dialog.why.length > 0;
    view_play(view, false);
    view_close_dialog(view);
    if (was_open || place.words == 0)
        return;
    const struct i4_selection word = chosen_word(view, place);
    struct i4_console console = {.debugger = view->run->debugger};
    i4_console_why(&console, &word);
    i4_debug_add_text(&view->dialog.why, &console);
    view->dialog.written = console.reply.chain.links->written.step;
    view->out_of_memory |= view->dialog.why.failed;
    i4_console_free(&console);
    i4_playback_update(view->run);
}

static struct box draw_card(struct view *view, struct box card, const char *heading)
{
    view_add_target(view, card, VIEW_ESCAPE, 0);
    const struct box room = view_draw_card(view, card, heading);
    view_stroke_round(&view->canvas, card, VIEW_RADIUS, 2, view->theme->accent);
    return room;
}

static void draw_question(struct view *view, struct box box)
{
    struct box room =
        draw_card(view, box_around(box_centre(box), fmin(300, box.width), 110), "Go to step");
    const struct box field = box_cut_top(&room, 40);
    view_fill_round(&view->canvas, field, 6, view->theme->raised);
    view_text(&view->canvas, box_inset(field, 10, 0),
              view_style(VIEW_MONO_BOLD, 20, view->theme->text), "%s_", view->dialog.digits);
    view_text(&view->canvas, room, view_style(VIEW_SANS, 13, view->theme->quiet),
              "Enter goes there; Esc cancels");
}

static void draw_buttons(struct view *view, struct box row)
{
    char label[I4_NUMBER_SIZE + 8];
    view_draw_tab(view, &row, "close", VIEW_ESCAPE, 0, false);
    if (!view->dialog.written)
        return;
    snprintf(label, sizeof label, "step %" PRIu64, view->dialog.written);
    view_draw_tab(view, &row, label, VIEW_GO_TO_WRITER, 0, true);
    view_text(&view->canvas, box_inset(row, 6, 0), view_style(VIEW_SANS, 13, view->theme->quiet),
              "Enter goes to that step");
}

/* An indented line explains the word that is named above it. */
static void draw_why(struct view *view, struct box box)
{
    const char *text = i4_text_string(&view->dialog.why);
    double height = VIEW_HEADING + FOOTER + 8;
    for (const char *at = text; *at; at++)
        height += *at == '\n' ? LINE : 0;
    const double width = fmin(WHY_WIDTH, box.width);
    height = fmin(height, box.height);
    struct box room = draw_card(
        view, (struct box){box_centre(box).x - width / 2, box_bottom(box) - height, width, height},
        "Why this value?");
    draw_buttons(view, box_inset(box_cut_bottom(&room, FOOTER), 0, 6));
    for (; *text && room.height >= LINE - 1; text += *text == '\n') {
        const struct view_span line = {text, strcspn(text, "\n")};
        struct view_style style = *text == ' '
                                      ? view_style(VIEW_SANS, 15, view->theme->text)
                                      : view_style(VIEW_MONO_BOLD, 15, view->theme->accent);
        style.shrinks = true;
        view_text_span(&view->canvas, box_cut_top(&room, LINE), style, line);
        text += line.length;
    }
}

void view_draw_dialog(struct view *view, struct box box)
{
    if (view->dialog.asks_step)
        draw_question(view, box);
    else if (view->dialog.why.length > 0)
        draw_why(view, box);
}
