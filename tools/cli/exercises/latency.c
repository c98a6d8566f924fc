/* illiac net latency */
#include "net/exercises/latency.h"
#include "cli/cli.h"

static const char *key_to_symbols(const struct cli *cli, const struct i4_latency *latency)
{
    if (latency->by_words)
        return "m words cross l links; ts is the start-up, th a hop and tw a word.";
    if (cli_value(cli, "switching"))
        return "L is the length, h the header or probe, B the bandwidth, D the nodes on the way.\n"
               "A byte is 8 b; k, M and G are powers of 1,000, and Ki, Mi and Gi of 1,024.";
    return "A byte is 8 b; k, M and G are powers of 1,000, and Ki, Mi and Gi of 1,024.";
}

static enum cli_exit run(struct cli *cli)
{
    const char *terms[I4_LATENCY_TERMS];
    for (enum i4_latency_term term = 0; term < I4_LATENCY_TERMS; term++)
        terms[term] = cli_value(cli, i4_latency_term_name(term));
    struct i4_latency latency;
    struct i4_text working = {0};
    struct i4_error error;
    const bool solved = i4_latency_solve(terms, &latency, &working, &error);
    if (solved) {
        if (latency.by_words)
            cli_answer(cli, "time", cli_json_float(latency.time));
        if (latency.in_seconds)
            cli_answer(cli, "seconds", cli_json_float(latency.time));
        cli_answer(cli, "working", cli_json_text(i4_text_string(&working)));
        cli_print(cli, "%s\n", i4_text_string(&working));
        cli_print_styled(cli, CLI_DIM, "%s\n", key_to_symbols(cli, &latency));
    }
    i4_text_free(&working);
    return solved ? CLI_OK : cli_fail(cli, &error);
}

static const struct cli_option options[] = {
    {"bandwidth", "RATE", "of a link, such as 10Mb/s or 33MB/s", 0},
    {"length", "SIZE", "of the message, such as 512b or 1000B", 0},
    {"distance", "LENGTH", "that the signal travels, such as 100m", 0},
    {"speed", "SPEED", "of the signal (default 0.5c)", 0},
    {"send", "TIME", "the sender's overhead, such as 230us", 0},
    {"receive", "TIME", "the receiver's overhead", 0},
    {"switching", "MODE", "store-and-forward, circuit, cut-through, wormhole or packet", 0},
    {"header", "SIZE", "of the header or probe", 0},
    {"intermediate", "D", "nodes between the two ends", 0},
    {"links", "L", "links on the way, which is D + 1", 0},
    {"ts", "T", "start-up time (default 0)", 0},
    {"th", "T", "time for a hop (default 0)", 0},
    {"tw", "T", "time for a word", 0},
    {"words", "M", "in the message", 0},
    {0},
};

const struct cli_command cli_net_latency_command = {
    .name = "latency",
    .arguments = "",
    .summary = "work out how long a message takes, by the textbook formulas",
    .details = "Give --bandwidth and --length, with units; or --tw and --words, where the times\n"
               "all have a unit or none has. --switching needs --intermediate or --links.",
    .example = "illiac net latency --bandwidth 10Mb/s --length 1000B --distance 100m --send 230us",
    .options = {options},
    .run = run,
};
