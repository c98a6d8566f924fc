/* illiac net latency */
#include "exercises/latency.h"
#include "commands/request.h"

static const char *key_to_symbols(const struct i4_request *request,
                                  const struct i4_latency *latency)
{
    if (latency->by_words && !i4_option_value(request, "switching"))
        return "m words; ts is the start-up time, and tw the time for a word.";
    if (latency->by_words)
        return "m words cross l links; ts is the start-up, th a hop and tw a word.";
    if (i4_option_value(request, "switching"))
        return "L is the length, h the header or probe, B the bandwidth, D the nodes on the way.\n"
               "A byte is 8 b; k, M and G are powers of 1,000, and Ki, Mi and Gi of 1,024.";
    return "A byte is 8 b; k, M and G are powers of 1,000, and Ki, Mi and Gi of 1,024.";
}

static enum i4_exit run(struct i4_request *request)
{
    const char *terms[I4_LATENCY_TERMS];
    for (enum i4_latency_term term = 0; term < I4_LATENCY_TERMS; term++)
        terms[term] = i4_option_value(request, i4_latency_term_name(term));
    struct i4_latency latency;
    struct i4_text working = {0};
    struct i4_error error;
    const bool solved = i4_latency_solve(terms, &latency, &working, &error);
    if (solved) {
        if (latency.by_words)
            i4_answer_set(request, "time", i4_json_float(latency.time));
        if (latency.in_seconds)
            i4_answer_set(request, "seconds", i4_json_float(latency.time));
        i4_answer_set(request, "working", i4_json_text(i4_text_string(&working)));
        i4_answer_set(request, "symbols", json_string(key_to_symbols(request, &latency)));
    }
    i4_text_free(&working);
    return solved ? I4_EXIT_OK : i4_request_fail(request, &error);
}

static void render(struct i4_request *request, const json_t *answer)
{
    i4_print(request, "%s\n", i4_json_string_of(answer, "working"));
    i4_print_styled(request, I4_STYLE_DIM, "%s\n", i4_json_string_of(answer, "symbols"));
}

static const struct i4_option options[] = {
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

const struct i4_command i4_net_latency_command = {
    .name = "latency",
    .arguments = "",
    .summary = "work out how long a message takes, by the textbook formulas",
    .details = "Give --bandwidth and --length, with units; or --tw and --words, where the times\n"
               "all have a unit or none has. --switching needs --intermediate or --links.",
    .example = "illiac net latency --bandwidth 10Mb/s --length 1000B --distance 100m --send 230us",
    .options = {options},
    .run = run,
    .render = render,
};
