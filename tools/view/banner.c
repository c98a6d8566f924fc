/* The instruction that the control unit has just issued, and what it does, in words. */
#include <inttypes.h>

#include "debug/lines.h"
#include "isa/disassemble.h"
#include "view/panels.h"

static bool has_line_to_itself(const struct i4_program *program, uint32_t pc)
{
    const struct i4_origin *origin = &program->origins[pc];
    for (uint32_t other = 0; other < program->length; other++)
        if (other != pc && program->origins[other].outer_line == origin->outer_line)
            return false;
    return !i4_origin_is_expanded(origin);
}

/* As the user wrote it, unless the variables of a macro or a REPEAT would stand in for the real
 * operands. Returns the line's comment. */
static struct view_span add_statement(const struct view *view, uint32_t pc, struct i4_text *out)
{
    const struct i4_program *program = view->run->machine->program;
    const struct i4_origin *origin = &program->origins[pc];
    struct view_span line = {0};
    line.bytes = i4_source_line(&program->sources[origin->source], origin->line, &line.length);
    struct view_span comment = view_cut_comment(view, &line);
    const size_t indent = strspn(line.bytes, " \t");
    if (has_line_to_itself(program, pc) && indent < line.length)
        i4_text_append(out, line.bytes + indent, line.length - indent);
    else
        i4_disassemble_instruction(program, pc, out);
    const size_t mark = strspn(comment.bytes, ";% \t");
    return (struct view_span){comment.bytes + mark,
                              mark < comment.length ? comment.length - mark : 0};
}

static void describe_route(const struct view *view, struct i4_text *out)
{
    const struct i4_routes *routes = &view->routes;
    const struct i4_step *effect = view->run->effect;
    const bool moving = view->player.phase < 1 && routes->legs > 0;
    const char *leg = routes->plan ? "pass" : "hop";
    if (moving)
        i4_text_printf(out, "%s %" PRIu32 " of %" PRIu32, leg,
                       view_leg_at(routes->legs, view->player.phase).index + 1, routes->legs);
    else if (routes->transfer && !routes->off_links)
        i4_text_printf(out, "%" PRIu32 " %s%s", routes->legs, leg,
                       routes->legs == 1 ? ""
                       : routes->plan    ? "es"
                                         : "s");
    if (view->run->machine->config.costs[I4_CLASS_HOP] > 0 &&
        (out->length == 0 || effect->route_steps != routes->legs))
        i4_text_printf(out, "%s%" PRIu64 " step%s", out->length ? " · " : "", effect->route_steps,
                       i4_plural(effect->route_steps));
}

static void describe_step(const struct view *view, struct view_banner *banner)
{
    const struct i4_step *effect = view->run->effect;
    const struct i4_opcode_info *info = &i4_opcodes[effect->instruction->opcode];
    const struct view_span comment = add_statement(view, effect->control.pc, &banner->statement);
    banner->colour = view_class_colour(view, info->cost);
    if (effect->trapped) {
        banner->colour = view->theme->alarm;
        i4_text_add(&banner->tag, "trap");
        i4_text_add(&banner->caption, "An infinity or NaN arose in the PEs marked F, so the "
                                      "handler is called and traps are off.");
        return;
    }
    if (comment.length > 0)
        i4_text_append(&banner->caption, comment.bytes, comment.length);
    else
        i4_text_add(&banner->caption, info->meaning);
    if (effect->routes)
        describe_route(view, &banner->tag);
    else if (effect->shares)
        i4_text_printf(&banner->tag, "%" PRIu32 " bank cycle%s", effect->bank_cycles,
                       i4_plural(effect->bank_cycles));
    else
        i4_text_add(&banner->tag, i4_class_is_array(info->cost) ? "to the array"
                                  : info->cost == I4_CLASS_CU   ? "control unit only"
                                                                : "asks the array");
}

void view_banner_fill(const struct view *view, struct view_banner *banner)
{
    const struct i4_playback *run = view->run;
    const struct i4_machine *machine = run->machine;
    struct i4_error error;
    banner->colour = view->theme->quiet;
    if (machine->control.status == I4_FAULTED) {
        banner->colour = view->theme->alarm;
        add_statement(view, machine->control.pc, &banner->statement);
        i4_text_printf(&banner->tag, "%s fault", i4_fault_name(machine->fault.kind));
        i4_text_add(&banner->caption, machine->fault.message);
    } else if (run->debugger->event == I4_EVENT_MEMORY) {
        banner->colour = view->theme->alarm;
        i4_setup_explain_memory(machine, &error);
        i4_text_add(&banner->statement, "Stopped");
        i4_text_add(&banner->caption, error.message);
    } else if (run->effect->instruction) {
        describe_step(view, banner);
    } else {
        i4_text_add(&banner->statement, "Ready");
        if (view->layout == VIEW_FULL)
            i4_text_add(&banner->caption, "Space plays, → takes one step, ? lists the keys");
    }
}

void view_banner_free(struct view *view, struct view_banner *banner)
{
    view->out_of_memory |= banner->statement.failed || banner->caption.failed || banner->tag.failed;
    i4_text_free(&banner->statement);
    i4_text_free(&banner->caption);
    i4_text_free(&banner->tag);
}

/* A long one is set smaller, and then on two lines. */
static void draw_caption(struct view *view, struct box box, struct view_span caption)
{
    struct view_style style = view_style(VIEW_SANS, 16, view->theme->quiet);
    while (style.size > 13 && view_text_width(&view->canvas, style, caption) > box.width)
        style.size--;
    if (view_text_width(&view->canvas, style, caption) <= box.width)
        view_text_span(&view->canvas, box, style, caption);
    else
        view_text_wrap(&view->canvas, box_inset(box, 0, -2), 15, style, caption);
}

void view_draw_banner(struct view *view, struct box box)
{
    struct view_canvas *canvas = &view->canvas;
    struct view_banner banner = {0};
    view_banner_fill(view, &banner);
    view_fill_round(canvas, box, VIEW_RADIUS, view->theme->panel);
    view_stroke_round(canvas, box, VIEW_RADIUS, 2,
                      banner.colour == view->theme->text ? view->theme->link : banner.colour);
    struct box room = box_inset(box, 18, 7);
    struct box top = box_cut_top(&room, 36);
    if (banner.tag.length > 0)
        view_draw_pill(view, &top, i4_text_string(&banner.tag), banner.colour);
    view_draw_statement(view, top, banner.statement.length > 32 ? 21 : 27,
                        view_span_of(i4_text_string(&banner.statement)));
    draw_caption(view, room, view_span_of(i4_text_string(&banner.caption)));
    view_banner_free(view, &banner);
}
