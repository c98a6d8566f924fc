#include "cli/cli.h"

int main(int argc, char **argv)
{
    return cli_main(&cli_root, cli_root.name, argc, argv);
}
