/* Text that several of these commands print. */
#include "commands/exercises/subject.h"

int i4_digits(uint64_t number)
{
    int digits = 1;
    for (; number >= 10; number /= 10)
        digits++;
    return digits;
}

void i4_print_switches(struct i4_request *request, const struct i4_multistage *net,
                       const uint8_t *states)
{
    char name[I4_SWITCH_NAME_SIZE];
    const int name_width = (int)strlen(i4_switch_name(net, net->columns - 1, net->rows - 1, name));
    int width = (int)strlen("straight");
    for (size_t i = 0; i < (size_t)net->columns * net->rows; i++)
        if ((int)strlen(i4_switch_state_name(states[i])) > width)
            width = (int)strlen(i4_switch_state_name(states[i]));
    for (unsigned column = 0; column < net->columns; column++)
        i4_print_styled(request, I4_STYLE_DIM, "  stage %-*u",
                        column + 1 < net->columns ? name_width + width - 4 : 0,
                        i4_multistage_stage(net, column));
    for (uint32_t row = 0; row < net->rows; row++) {
        i4_print(request, "\n");
        for (unsigned column = 0; column < net->columns; column++) {
            const unsigned state = states[(size_t)column * net->rows + row];
            const enum i4_style style =
                state == I4_SWITCH_STRAIGHT ? I4_STYLE_PLAIN : I4_STYLE_ACCENT;
            i4_print_styled(request, state ? style : I4_STYLE_DIM, "  %-*s %-*s", name_width,
                            i4_switch_name(net, column, row, name),
                            column + 1 < net->columns ? width + 1 : 0,
                            state ? i4_switch_state_name(state) : "-");
        }
    }
    i4_print(request, "\n");
}

static void print_signals(struct i4_request *request, const struct i4_multistage *net,
                          const struct i4_signals *control, unsigned column)
{
    const size_t first = i4_signals_place(net, control->kind, column, 0);
    i4_print(request, "  stage %u:", column);
    for (size_t signal = first; signal <= first + column; signal++) {
        i4_print(request, "%s %c →", signal > first ? ";" : "", control->word[signal]);
        for (uint32_t row = 0; row < net->rows; row++) {
            char name[I4_SWITCH_NAME_SIZE];
            if (i4_signals_place(net, control->kind, column, row) == signal)
                i4_print(request, " %s", i4_switch_name(net, column, row, name));
        }
    }
    i4_print(request, "\n");
}

void i4_print_control(struct i4_request *request, const struct i4_multistage *net,
                      const struct i4_signals *control)
{
    const bool partial = control->kind == I4_SIGNALS_PARTIAL;
    i4_print(request, "%s control word ", partial ? "Partial stage" : "Stage");
    i4_print_styled(request, I4_STYLE_BOLD, "%s", control->word);
    i4_print(request, " (stage %u first; 1 crosses)\n", partial ? 0 : net->columns - 1);
    for (unsigned column = 0; partial && net->size <= 16 && column < net->columns; column++)
        print_signals(request, net, control, column);
}
