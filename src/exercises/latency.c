#include "exercises/latency.h"

#include "base/array.h"
#include "base/ascii.h"
#include "base/number.h"
#include "exercises/units.h"

static const struct {
    const char *name;
    enum i4_dimension dimension;
    bool whole;
    bool positive;
} table[] = {
    [I4_LATENCY_BANDWIDTH] = {"bandwidth", .dimension = I4_RATE, .positive = true},
    [I4_LATENCY_LENGTH] = {"length", .dimension = I4_DATA},
    [I4_LATENCY_HEADER] = {"header", .dimension = I4_DATA},
    [I4_LATENCY_DISTANCE] = {"distance", .dimension = I4_DISTANCE},
    [I4_LATENCY_SPEED] = {"speed", .dimension = I4_SPEED, .positive = true},
    [I4_LATENCY_SEND] = {"send", .dimension = I4_TIME},
    [I4_LATENCY_RECEIVE] = {"receive", .dimension = I4_TIME},
    [I4_LATENCY_TS] = {"ts", .dimension = I4_TIME},
    [I4_LATENCY_TH] = {"th", .dimension = I4_TIME},
    [I4_LATENCY_TW] = {"tw", .dimension = I4_TIME},
    [I4_LATENCY_WORDS] = {"words", .dimension = I4_PLAIN_NUMBER, .whole = true},
    [I4_LATENCY_INTERMEDIATE] = {"intermediate", .dimension = I4_PLAIN_NUMBER, .whole = true},
    [I4_LATENCY_LINKS] = {"links", .dimension = I4_PLAIN_NUMBER, .whole = true, .positive = true},
    [I4_LATENCY_SWITCHING] = {"switching", .dimension = I4_PLAIN_NUMBER},
};

enum switching { STORE_AND_FORWARD, CIRCUIT, CUT_THROUGH, WORMHOLE, PACKET, ONE_LINK };

static const char *const switching_names[] = {"store-and-forward", "circuit", "cut-through",
                                              "wormhole", "packet"};

struct problem {
    const char *const *terms;
    double values[I4_LATENCY_TERMS];
    struct i4_quantity_text shown[I4_LATENCY_TERMS];
    enum switching switching;
    struct i4_latency *latency;
    struct i4_error *error;
};

const char *i4_latency_term_name(enum i4_latency_term term)
{
    return table[term].name;
}

/* The first term given in a range, or I4_LATENCY_TERMS. */
static unsigned first_given(const struct problem *problem, unsigned first, unsigned last)
{
    for (unsigned term = first; term <= last; term++)
        if (problem->terms[term])
            return term;
    return I4_LATENCY_TERMS;
}

static bool read_switching(struct problem *problem)
{
    const char *name = problem->terms[I4_LATENCY_SWITCHING];
    problem->switching = ONE_LINK;
    for (size_t i = 0; name && i < I4_COUNT(switching_names); i++)
        if (i4_strcasecmp(name, switching_names[i]) == 0)
            problem->switching = (enum switching)i;
    if (name && problem->switching == ONE_LINK)
        return i4_fail(problem->error,
                       "--switching is store-and-forward, circuit, cut-through, wormhole or "
                       "packet, not '%s'",
                       name);
    return true;
}

static bool choose_model(struct problem *problem)
{
    const unsigned bits = first_given(problem, I4_LATENCY_BANDWIDTH, I4_LATENCY_RECEIVE);
    const unsigned words = first_given(problem, I4_LATENCY_TS, I4_LATENCY_WORDS);
    if (bits != I4_LATENCY_TERMS && words != I4_LATENCY_TERMS)
        return i4_fail(problem->error, "--%s and --%s belong to different formulas",
                       table[bits].name, table[words].name);
    problem->latency->by_words = words != I4_LATENCY_TERMS;
    problem->latency->in_seconds = !problem->latency->by_words;
    for (unsigned term = I4_LATENCY_TS; term <= I4_LATENCY_TW; term++) {
        const char *text = problem->terms[term];
        if (text && *text && i4_to_lower((unsigned char)text[strlen(text) - 1]) == 's')
            problem->latency->in_seconds = true;
    }
    return true;
}

static enum i4_dimension dimension_of(const struct problem *problem, unsigned term)
{
    return problem->latency->in_seconds ? table[term].dimension : I4_PLAIN_NUMBER;
}

static bool read_term(struct problem *problem, unsigned term)
{
    const char *text = problem->terms[term];
    double *value = &problem->values[term];
    if (table[term].whole) {
        uint64_t count;
        if (!i4_count_parse(text, table[term].positive, UINT64_C(1) << 53, &count, problem->error))
            return false;
        *value = (double)count;
        return true;
    }
    return i4_quantity_parse(text, dimension_of(problem, term), value, problem->error) &&
           (*value > 0 || !table[term].positive || i4_fail(problem->error, "must be more than 0"));
}

static bool read_terms(struct problem *problem)
{
    double *values = problem->values;
    values[I4_LATENCY_SPEED] = I4_LIGHT_SPEED / 2;
    for (unsigned term = 0; term < I4_LATENCY_SWITCHING; term++) {
        if (problem->terms[term] && !read_term(problem, term)) {
            i4_error_prefix(problem->error, "--%s", table[term].name);
            return false;
        }
    }
    if (problem->terms[I4_LATENCY_LINKS] && problem->terms[I4_LATENCY_INTERMEDIATE])
        return i4_fail(problem->error, "give --links or --intermediate, not both");
    if (problem->terms[I4_LATENCY_LINKS])
        values[I4_LATENCY_INTERMEDIATE] = values[I4_LATENCY_LINKS] - 1;
    values[I4_LATENCY_LINKS] = values[I4_LATENCY_INTERMEDIATE] + 1;
    for (unsigned term = 0; term < I4_LATENCY_SWITCHING; term++)
        problem->shown[term] = i4_quantity_format(values[term], dimension_of(problem, term));
    return true;
}

static bool need(const struct problem *problem, enum i4_latency_term term, const char *meaning)
{
    return problem->terms[term] ||
           i4_fail(problem->error, "the formula needs --%s, %s", table[term].name, meaning);
}

static bool check_terms(const struct problem *problem)
{
    const enum switching switching = problem->switching;
    const bool by_words = problem->latency->by_words;
    if (by_words ? !need(problem, I4_LATENCY_TW, "the time a word takes") ||
                       !need(problem, I4_LATENCY_WORDS, "the message's length")
                 : !need(problem, I4_LATENCY_BANDWIDTH, "such as 10Mb/s") ||
                       !need(problem, I4_LATENCY_LENGTH, "such as 1000B"))
        return false;
    if (problem->terms[I4_LATENCY_SPEED] &&
        !need(problem, I4_LATENCY_DISTANCE, "to go with --speed"))
        return false;
    if (!problem->terms[by_words ? I4_LATENCY_TH : I4_LATENCY_HEADER] &&
        first_given(problem, I4_LATENCY_INTERMEDIATE, I4_LATENCY_SWITCHING) == I4_LATENCY_TERMS)
        return true;
    if (!need(problem, I4_LATENCY_SWITCHING, "such as store-and-forward or cut-through"))
        return false;
    if (switching == (by_words ? CIRCUIT : PACKET))
        return i4_fail(problem->error, "%s switching has a formula only in terms of %s",
                       switching_names[switching],
                       by_words ? "--bandwidth and --length" : "--ts, --th and --tw");
    if (!problem->terms[I4_LATENCY_LINKS] &&
        !need(problem, I4_LATENCY_INTERMEDIATE, "the nodes on the way, or --links"))
        return false;
    return by_words || switching == STORE_AND_FORWARD ||
           need(problem, I4_LATENCY_HEADER, "the length of the header or probe");
}

/* A sum, written three ways: in symbols, with the numbers put in, and term by term. */
struct sum {
    struct i4_text symbols;
    struct i4_text numbers;
    struct i4_text parts;
    unsigned count;
    double total;
    enum i4_dimension dimension;
};

static void add(struct sum *sum, double value, const char *symbols, const char *format, ...)
    I4_PRINTF(4, 5);

static void add(struct sum *sum, double value, const char *symbols, const char *format, ...)
{
    const char *plus = sum->count++ ? " + " : "";
    i4_text_printf(&sum->symbols, "%s%s", plus, symbols);
    i4_text_printf(&sum->parts, "%s%s", plus, i4_quantity_format(value, sum->dimension).text);
    i4_text_add(&sum->numbers, plus);
    va_list arguments;
    va_start(arguments, format);
    i4_text_vprintf(&sum->numbers, format, arguments);
    va_end(arguments);
    sum->total += value;
}

static void add_transmission(const struct problem *problem, struct sum *sum)
{
    const double *values = problem->values;
    const double nodes = values[I4_LATENCY_INTERMEDIATE];
    const double bits = values[I4_LATENCY_LENGTH];
    const double rate = values[I4_LATENCY_BANDWIDTH];
    const char *d = problem->shown[I4_LATENCY_INTERMEDIATE].text;
    const char *l = problem->shown[I4_LATENCY_LENGTH].text;
    const char *b = problem->shown[I4_LATENCY_BANDWIDTH].text;
    if (problem->switching == ONE_LINK)
        add(sum, bits / rate, "length / bandwidth", "%s / (%s)", l, b);
    else if (problem->switching == STORE_AND_FORWARD)
        add(sum, (nodes + 1) * bits / rate, "(D + 1)·L / B", "(%s + 1) × %s / (%s)", d, l, b);
    else
        add(sum, (values[I4_LATENCY_HEADER] * nodes + bits) / rate, "(h·D + L) / B",
            "(%s × %s + %s) / (%s)", problem->shown[I4_LATENCY_HEADER].text, d, l, b);
}

static void add_bits(const struct problem *problem, struct sum *sum)
{
    const double *values = problem->values;
    const struct i4_quantity_text *shown = problem->shown;
    if (problem->terms[I4_LATENCY_SEND])
        add(sum, values[I4_LATENCY_SEND], "send", "%s", shown[I4_LATENCY_SEND].text);
    if (problem->terms[I4_LATENCY_DISTANCE])
        add(sum, values[I4_LATENCY_DISTANCE] / values[I4_LATENCY_SPEED], "distance / speed",
            "%s / (%s)", shown[I4_LATENCY_DISTANCE].text, shown[I4_LATENCY_SPEED].text);
    add_transmission(problem, sum);
    if (problem->terms[I4_LATENCY_RECEIVE])
        add(sum, values[I4_LATENCY_RECEIVE], "receive", "%s", shown[I4_LATENCY_RECEIVE].text);
}

static void add_words(const struct problem *problem, struct sum *sum)
{
    const double *values = problem->values;
    const double body = values[I4_LATENCY_WORDS] * values[I4_LATENCY_TW];
    const char *m = problem->shown[I4_LATENCY_WORDS].text;
    const char *l = problem->shown[I4_LATENCY_LINKS].text;
    const char *th = problem->shown[I4_LATENCY_TH].text;
    const char *tw = problem->shown[I4_LATENCY_TW].text;
    add(sum, values[I4_LATENCY_TS], "ts", "%s", problem->shown[I4_LATENCY_TS].text);
    if (problem->switching == STORE_AND_FORWARD) {
        add(sum, (body + values[I4_LATENCY_TH]) * values[I4_LATENCY_LINKS], "(m·tw + th)·l",
            "(%s × %s + %s) × %s", m, tw, th, l);
        return;
    }
    if (problem->switching != ONE_LINK)
        add(sum, values[I4_LATENCY_TH] * values[I4_LATENCY_LINKS], "th·l", "%s × %s", th, l);
    add(sum, body, "tw·m", "%s × %s", tw, m);
}

bool i4_latency_solve(const char *const terms[I4_LATENCY_TERMS], struct i4_latency *latency,
                      struct i4_text *working, struct i4_error *error)
{
    struct problem problem = {.terms = terms, .latency = latency, .error = error};
    if (!read_switching(&problem) || !choose_model(&problem) || !read_terms(&problem) ||
        !check_terms(&problem))
        return false;
    struct sum sum = {.dimension = dimension_of(&problem, I4_LATENCY_TS)};
    if (latency->by_words)
        add_words(&problem, &sum);
    else
        add_bits(&problem, &sum);
    latency->time = sum.total;
    i4_text_printf(working, "T = %s\n  = %s\n", i4_text_string(&sum.symbols),
                   i4_text_string(&sum.numbers));
    if (sum.count > 1)
        i4_text_printf(working, "  = %s\n", i4_text_string(&sum.parts));
    i4_text_printf(working, "  = %s\n", i4_quantity_format(sum.total, sum.dimension).text);
    const bool lost =
        working->failed || sum.symbols.failed || sum.numbers.failed || sum.parts.failed;
    i4_text_free(&sum.symbols);
    i4_text_free(&sum.numbers);
    i4_text_free(&sum.parts);
    return !lost || i4_fail_memory(error);
}
