#include "commands/request.h"

int main(int argc, char **argv)
{
    return i4_main(&i4_root_command, i4_root_command.name, argc, argv);
}
