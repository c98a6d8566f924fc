/* From "name:size" to a network. */
#include <stdlib.h>

#include "base/ascii.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "net/notation.h"
#include "net/topologies/topology.h"

static const struct i4_topology *const topologies[I4_NET_KINDS] = {
#define TOPOLOGY(kind, name) &i4_topology_##name,
#include "net/topologies/topologies.def"
#undef TOPOLOGY
};

const struct i4_net_description *i4_network_describe(enum i4_net_kind kind)
{
    return &topologies[kind]->description;
}

static char *trim(char *text)
{
    while (i4_is_space((unsigned char)*text))
        text++;
    for (size_t end = strlen(text); end > 0 && i4_is_space((unsigned char)text[end - 1]);)
        text[--end] = '\0';
    return text;
}

static bool find_kind(const char *name, enum i4_net_kind *kind, struct i4_error *error)
{
    struct i4_suggestion suggestion = {.typed = name};
    for (*kind = 0; *kind < I4_NET_KINDS; ++*kind) {
        if (i4_strcasecmp(name, topologies[*kind]->description.name) == 0)
            return true;
        i4_suggestion_consider(&suggestion, topologies[*kind]->description.name);
    }
    if (suggestion.best)
        return i4_fail(error, "unknown network '%s'; did you mean '%s'?", name, suggestion.best);
    return i4_fail(error, "unknown network '%s'; 'illiac net info --list' names them all", name);
}

/* The numbers that a topology's size takes. */
struct form {
    char separator;
    unsigned fewest;
    unsigned most;
};

static struct form form_of(const struct i4_topology *topology)
{
    const char *size = topology->description.size;
    struct form form = {strchr(size, 'x') ? 'x' : ',', *size != '\0', *size != '\0'};
    for (const char *at = size; (at = strchr(at, form.separator)); at++) {
        form.fewest += at < size + strcspn(size, "[");
        form.most++;
    }
    form.most = strstr(size, "…") ? I4_MAX_DIMENSIONS : form.most;
    return form;
}

static bool fail_form(const struct i4_topology *topology, struct i4_error *error)
{
    const struct i4_net_description *description = &topology->description;
    if (!*description->size)
        return i4_fail(error, "it has one size; write just %s", description->name);
    return i4_fail(error, "write its size as %s:%s", description->name, description->size);
}

static bool read_size(const struct i4_topology *topology, char *text, struct i4_size *size,
                      struct i4_error *error)
{
    const struct form form = form_of(topology);
    /* Folding has turned × into a star. */
    const char *separators = form.separator == 'x' ? "xX*" : ",";
    for (char *next = text; next;) {
        char *word = next;
        next = strpbrk(word, separators);
        if (next)
            *next++ = '\0';
        word = trim(word);
        if (size->count == I4_MAX_DIMENSIONS)
            return i4_fail(error, "it has more than the limit of %d dimensions", I4_MAX_DIMENSIONS);
        uint64_t number = 0;
        if (size->count == form.most || !*word || word[strspn(word, "0123456789")] != '\0')
            return fail_form(topology, error);
        if (!i4_count_parse(word, 1, I4_MAX_TERMINALS, &number, error))
            return false;
        size->of[size->count++] = (uint32_t)number;
    }
    return true;
}

static void write_spec(struct i4_network *network, const struct i4_size *size)
{
    const char separator = form_of(network->topology).separator;
    size_t length =
        (size_t)snprintf(network->spec, sizeof network->spec, "%s", network->shape.name);
    for (unsigned i = 0; i < size->count && length < sizeof network->spec; i++)
        length += (size_t)snprintf(network->spec + length, sizeof network->spec - length,
                                   "%c%" PRIu32, i ? separator : ':', size->of[i]);
}

/* `size_text` is NULL after a bare name. */
static bool build(struct i4_network *network, char *size_text, const struct i4_fit *fit,
                  struct i4_error *error)
{
    const struct i4_topology *topology = network->topology;
    struct i4_size size = {.fit = fit};
    if (size_text && !read_size(topology, size_text, &size, error))
        return false;
    if (!size_text && fit && *topology->description.size) {
        size.of[size.count++] = fit->pes;
        if (topology->fit)
            topology->fit(fit, &size);
    }
    if (size.count < form_of(topology).fewest)
        return fail_form(topology, error);
    if (!topology->build(&network->shape, &size, error))
        return false;
    if (fit && network->shape.terminals < fit->pes)
        return i4_fail(error, "its %" PRIu32 " terminals are too few for %" PRIu32 " PEs",
                       network->shape.terminals, fit->pes);
    write_spec(network, &size);
    return true;
}

/* Cuts `text` up. */
static bool parse(struct i4_network *network, const char *spec, char *text,
                  const struct i4_fit *fit, struct i4_error *error)
{
    char *size_text = strchr(text, ':');
    if (size_text)
        *size_text++ = '\0';
    enum i4_net_kind kind;
    if (!find_kind(trim(text), &kind, error))
        return false;
    network->topology = topologies[kind];
    network->shape = (struct i4_shape){.kind = kind,
                                       .family = network->topology->family,
                                       .name = network->topology->description.name,
                                       .concentration = 1};
    if (build(network, size_text, fit, error))
        return true;
    i4_notation_blame(error, "network", spec);
    return false;
}

struct i4_network *i4_network_new(const char *spec, const struct i4_fit *fit,
                                  struct i4_error *error)
{
    struct i4_text text = {0};
    i4_utf8_add_folded(&text, spec, strlen(spec));
    i4_text_add(&text, " ");
    struct i4_network *network = calloc(1, sizeof *network);
    const bool parsed = network && !text.failed ? parse(network, spec, text.bytes, fit, error)
                                                : i4_fail_memory(error);
    i4_text_free(&text);
    if (parsed)
        return network;
    free(network);
    return NULL;
}

void i4_network_free(struct i4_network *network)
{
    if (!network)
        return;
    i4_loads_free(&network->loads);
    free(network->table);
    free(network);
}
