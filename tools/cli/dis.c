/* illiac dis */
#include "cli/program.h"
#include "isa/disassemble.h"

static enum cli_exit run(struct cli *cli)
{
    struct cli_program opened = {0};
    struct i4_text source = {0};
    const enum cli_exit status = cli_program_assemble(cli, &opened);
    if (status == CLI_OK) {
        i4_disassemble(opened.program, &source);
        cli->out.failed |= source.failed;
        if (cli->json) {
            cli_answer(cli, "machine", cli_json_config(&opened.program->config));
            cli_answer(cli, "source", cli_json_text(i4_text_string(&source)));
        } else {
            cli_print(cli, "%s", i4_text_string(&source));
        }
    }
    i4_text_free(&source);
    cli_program_close(&opened);
    return status;
}

const struct cli_command cli_dis_command = {
    .name = "dis",
    .arguments = "FILE.img",
    .summary = "print an image as source that assembles to the same code and data",
    .details = "Given a source, it shows that source with its macros expanded.",
    .example = "illiac dis add.img",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
