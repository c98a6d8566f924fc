/* From "name:size" to a network. */
#include <stdlib.h>

#include "base/ascii.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "net/notation.h"
#include "net/stored.h"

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
    if (strpbrk(name, "./"))
        return i4_fail(error, "unknown network '%s'; name a network's file as file:PATH", name);
    if (suggestion.best)
        return i4_fail(error, "unknown network '%s'; did you mean '%s'?", name, suggestion.best);
    return i4_fail(error, "unknown network '%s'; 'illiac net info --list' names them all", name);
}

/* The numbers that a topology's size takes. */
struct form {
    char separator;
    unsigned min_count;
    unsigned max_count;
    bool has_extra; /* "[,T]" after numbers that x separates */
};

static struct form form_of(const struct i4_topology *topology)
{
    const char *size = topology->description.size;
    struct form form = {strchr(size, 'x') ? 'x' : ',', *size != '\0', *size != '\0',
                        strchr(size, 'x') && strchr(size, ',')};
    for (const char *at = size; (at = strchr(at, form.separator)); at++) {
        form.min_count += at < size + strcspn(size, "[");
        form.max_count++;
    }
    form.max_count = strstr(size, "…") ? I4_MAX_DIMENSIONS : form.max_count;
    return form;
}

static bool fail_form(const struct i4_topology *topology, struct i4_error *error)
{
    const struct i4_net_description *description = &topology->description;
    if (!*description->size)
        return i4_fail(error, "it has one size; write just %s", description->name);
    return i4_fail(error, "write its size as %s:%s", description->name, description->size);
}

static bool read_number(const struct i4_topology *topology, char *word, uint32_t *number,
                        struct i4_error *error)
{
    uint64_t value = 0;
    word = trim(word);
    if (!*word || word[strspn(word, "0123456789")] != '\0')
        return fail_form(topology, error);
    const bool read = i4_count_parse(word, 1, I4_MAX_TERMINALS, &value, error);
    *number = (uint32_t)value;
    return read;
}

static bool read_size(const struct i4_topology *topology, char *text, struct i4_size *size,
                      struct i4_error *error)
{
    const struct form form = form_of(topology);
    char *extra = form.has_extra ? strchr(text, ',') : NULL;
    if (extra)
        *extra++ = '\0';
    /* Folding has turned × into a star. */
    const char *separators = form.separator == 'x' ? "xX*" : ",";
    for (char *next = text; next;) {
        char *word = next;
        next = strpbrk(word, separators);
        if (next)
            *next++ = '\0';
        if (size->count == I4_MAX_DIMENSIONS)
            return i4_fail(error, "it has more than the limit of %d dimensions", I4_MAX_DIMENSIONS);
        if (size->count == form.max_count)
            return fail_form(topology, error);
        if (!read_number(topology, word, &size->of[size->count++], error))
            return false;
    }
    return !extra || read_number(topology, extra, &size->extra, error);
}

static void write_spec(struct i4_network *network, const struct i4_size *size)
{
    const char separator = form_of(network->topology).separator;
    size_t length =
        (size_t)snprintf(network->spec, sizeof network->spec, "%s", network->shape.name);
    for (unsigned i = 0; i < size->count && length < sizeof network->spec; i++)
        length += (size_t)snprintf(network->spec + length, sizeof network->spec - length,
                                   "%c%" PRIu32, i ? separator : ':', size->of[i]);
    if (size->extra)
        snprintf(network->spec + length, sizeof network->spec - length, ",%" PRIu32, size->extra);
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
    if (size.count < form_of(topology).min_count)
        return fail_form(topology, error);
    if (!topology->build(&network->shape, &size, error))
        return false;
    write_spec(network, &size);
    return true;
}

static bool finish(struct i4_shape *shape, const struct i4_fit *fit, struct i4_error *error)
{
    if (!shape->inputs)
        shape->inputs = shape->outputs = shape->terminals;
    shape->long_routes = shape->family == I4_FAMILY_DRAGONFLY;
    const uint32_t usable = I4_MIN(shape->inputs, shape->outputs);
    return !fit || usable >= fit->pes ||
           i4_fail(error, "its %" PRIu32 " terminals are too few for %" PRIu32 " PEs", usable,
                   fit->pes);
}

/* Whether the text begins with this network's name, and then a colon or the spec's end. */
static bool begins_with(const char *text, enum i4_net_kind kind)
{
    const char *name = topologies[kind]->description.name;
    text += strspn(text, " ");
    return i4_strncasecmp(text, name, strlen(name)) == 0 && strchr(":/ ", text[strlen(name)]);
}

static bool begins_with_any(const char *text)
{
    enum i4_net_kind kind = 0;
    while (kind < I4_NET_KINDS && !begins_with(text, kind))
        kind++;
    return kind < I4_NET_KINDS;
}

/* In "file:map of the campus.txt" the word belongs to the path. */
const char *i4_spec_find_of(const char *spec)
{
    const bool is_file = begins_with(spec, I4_NET_FILE);
    for (const char *at = spec; (at = strchr(at, ' ')); at++)
        if (i4_strncasecmp(at, " of ", strlen(" of ")) == 0 &&
            (!is_file || begins_with_any(at + strlen(" of "))))
            return at;
    return NULL;
}

size_t i4_network_spec_length(const char *list)
{
    size_t end = strcspn(list, "/");
    bool in_path = false;
    for (size_t i = 0; i < end; i++)
        in_path |= (i == 0 || list[i] == ' ') && begins_with(list + i, I4_NET_FILE);
    for (size_t start = 0; in_path && list[end]; end = start + strcspn(list + start, "/")) {
        const char *dot = memchr(list + start + 1, '.', end - start - (end > start));
        if (dot && dot[-1] != ':' && list[end - 1] != '.' && begins_with_any(list + end + 1))
            break;
        start = end + 1;
    }
    return end;
}

/* A path is used as it was typed, and not folded like a name. */
static bool read_text(struct i4_network *network, const char *spec, const struct i4_fit *fit,
                      struct i4_error *error)
{
    if (strlen(spec) >= I4_SPEC_SIZE)
        return i4_fail(error, "it is longer than the limit of %d bytes", I4_SPEC_SIZE - 1);
    const char *colon = strchr(spec, ':');
    const char *text = network->shape.kind == I4_NET_HYBRID ? spec : colon ? colon + 1 : "";
    /* A machine opens its network more than once. */
    if (fit && strcmp(text, "-") == 0)
        return i4_fail(error, "a machine's network cannot come from standard input");
    return network->topology->read(network, text, error);
}

/* `text` is the folded spec, which this cuts up. */
static bool parse(struct i4_network *network, const char *spec, char *text,
                  const struct i4_fit *fit, struct i4_error *error)
{
    char *size_text = strchr(text, ':');
    if (size_text)
        *size_text++ = '\0';
    enum i4_net_kind kind = I4_NET_HYBRID;
    if (!i4_spec_find_of(spec) && !find_kind(trim(text), &kind, error))
        return false;
    network->topology = topologies[kind];
    network->shape = (struct i4_shape){.kind = kind,
                                       .family = network->topology->family,
                                       .name = network->topology->description.name,
                                       .concentration = 1};
    const bool built = network->topology->read ? read_text(network, spec, fit, error)
                                               : build(network, size_text, fit, error);
    if (built && finish(&network->shape, fit, error))
        return true;
    /* A hybrid's message already names the part. */
    if (built || kind != I4_NET_HYBRID)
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
    if (parsed && (!network->notes.failed || i4_fail_memory(error)))
        return network;
    i4_network_free(network);
    return NULL;
}

void i4_network_free(struct i4_network *network)
{
    if (!network)
        return;
    i4_loads_free(&network->loads);
    i4_diagnostics_free(&network->notes);
    i4_stored_free(network->shape.stored);
    i4_network_free(network->shape.parts[0]);
    i4_network_free(network->shape.parts[1]);
    free(network->table);
    free(network);
}
