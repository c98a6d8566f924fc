/* illiac dis */
#include "commands/program.h"
#include "isa/disassemble.h"

static enum i4_exit run(struct i4_request *request)
{
    struct i4_session_program opened = {0};
    struct i4_text source = {0};
    const enum i4_exit status = i4_request_assemble(request, &opened);
    if (status == I4_EXIT_OK) {
        i4_disassemble(opened.program, &source);
        request->out.failed |= source.failed;
        i4_answer_set(request, "machine", i4_json_config(&opened.program->config));
        i4_answer_set(request, "source", i4_json_text(i4_text_string(&source)));
    }
    i4_text_free(&source);
    i4_request_close_program(&opened);
    return status;
}

static void render(struct i4_request *request, const json_t *answer)
{
    i4_print(request, "%s", i4_json_string_of(answer, "source"));
}

const struct i4_command i4_dis_command = {
    .name = "dis",
    .arguments = "FILE.img",
    .summary = "print an image as source that assembles to the same code and data",
    .details = "Given a source, it shows that source with its macros expanded.",
    .example = "illiac dis add.img",
    .min_arguments = 1,
    .max_arguments = 1,
    .run = run,
    .render = render,
};
