/* NetworkX's node-link JSON:
 *
 *     {"nodes": [{"id": 0}, {"id": 1}], "links": [{"source": 0, "target": 1, "delay": 3}]}
 *
 * Whole-number ids are the node numbers. Other ids are numbered in the order of "nodes". */
#include <jansson.h>
#include <stdlib.h>

#include "net/graph_file.h"

struct reading {
    const struct i4_graph_file *file;
    struct i4_link_list *list;
    json_t *numbers; /* of each node, by its id written as JSON */
};

/* The caller frees *key. */
static bool write_id(const json_t *object, const char *member, char **key, struct i4_error *error)
{
    const json_t *id = json_object_get(object, member);
    *key = id ? json_dumps(id, JSON_ENCODE_ANY | JSON_ENSURE_ASCII) : NULL;
    return *key || (id ? i4_fail_memory(error) : i4_fail(error, "it has no \"%s\"", member));
}

static bool has_whole_ids(const json_t *nodes)
{
    for (size_t i = 0; i < json_array_size(nodes); i++)
        if (!json_is_integer(json_object_get(json_array_get(nodes, i), "id")))
            return false;
    return true;
}

static bool add_node(const struct reading *reading, const json_t *node, json_int_t number)
{
    struct i4_error *error = reading->file->error;
    char *key = NULL;
    const bool added =
        write_id(node, "id", &key, error) &&
        (!json_object_get(reading->numbers, key) || i4_fail(error, "id %s is used twice", key)) &&
        ((number >= 0 && number <= INT32_MAX) || i4_fail(error, "id %s is out of range", key)) &&
        i4_link_list_add_node(reading->list, (uint32_t)number, error) &&
        (json_object_set_new(reading->numbers, key, json_integer(number)) == 0 ||
         i4_fail_memory(error));
    free(key);
    return added;
}

static bool find_end(const struct reading *reading, const json_t *link, const char *member,
                     uint32_t *node)
{
    char *key = NULL;
    if (!write_id(link, member, &key, reading->file->error))
        return false;
    const json_t *number = json_object_get(reading->numbers, key);
    *node = (uint32_t)json_integer_value(number);
    const bool found =
        number || i4_fail(reading->file->error, "its %s, %s, is not in \"nodes\"", member, key);
    free(key);
    return found;
}

static bool add_link(const struct reading *reading, const json_t *link)
{
    struct i4_error *error = reading->file->error;
    const json_t *delay = json_object_get(link, "delay");
    uint32_t from = 0;
    uint32_t to = 0;
    if (!find_end(reading, link, "source", &from) || !find_end(reading, link, "target", &to))
        return false;
    if (delay && !json_is_number(delay))
        return i4_fail(error, "its delay is not a number");
    if (delay && !i4_link_delay_check(json_number_value(delay), error))
        return false;
    const uint32_t cycles = (uint32_t)json_number_value(delay);
    return i4_link_list_add(reading->list, from, to, cycles, cycles, error);
}

static bool blame(struct i4_error *error, const char *list, size_t index)
{
    if (error->kind == I4_ERROR_INPUT)
        i4_error_prefix(error, "%s[%zu]", list, index);
    return false;
}

static void note(const struct i4_graph_file *file, const char *message)
{
    i4_diagnostics_add(file->notes, I4_SEVERITY_NOTE, (struct i4_location){.file = file->name},
                       "%s", message);
}

static bool read_graph(const struct reading *reading, const json_t *graph)
{
    struct i4_error *error = reading->file->error;
    const char *links_key = json_object_get(graph, "edges") ? "edges" : "links";
    const json_t *nodes = json_object_get(graph, "nodes");
    const json_t *links = json_object_get(graph, links_key);
    if (!json_is_array(nodes) || !json_is_array(links))
        return i4_fail(error, "node-link JSON needs the lists \"nodes\" and \"links\" (or "
                              "\"edges\"), as NetworkX's node_link_data writes them");
    if (json_is_true(json_object_get(graph, "directed")))
        return i4_fail(error, "the graph is directed, but links here go both ways; save "
                              "G.to_undirected()");
    const bool numbered = has_whole_ids(nodes);
    if (!numbered)
        note(reading->file, "the nodes are numbered from 0, in the order of \"nodes\"");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        if (!add_node(reading, node,
                      numbered ? json_integer_value(json_object_get(node, "id")) : (json_int_t)i))
            return blame(error, "nodes", i);
    }
    bool weighted = false;
    for (size_t i = 0; i < json_array_size(links); i++) {
        const json_t *link = json_array_get(links, i);
        weighted |= json_object_get(link, "weight") && !json_object_get(link, "delay");
        if (!add_link(reading, link))
            return blame(error, links_key, i);
    }
    if (weighted)
        note(reading->file, "\"weight\" is ignored; a link's cycles go in \"delay\"");
    return true;
}

bool i4_graph_file_node_link(const struct i4_graph_file *file, struct i4_link_list *list)
{
    json_error_t problem;
    json_t *graph = json_loads(file->contents.bytes, JSON_REJECT_DUPLICATES, &problem);
    if (!graph)
        return json_error_code(&problem) == json_error_out_of_memory || !*problem.text
                   ? i4_fail_memory(file->error)
                   : i4_fail(file->error, "line %d: this is not valid JSON: %s", problem.line,
                             problem.text);
    const struct reading reading = {file, list, json_object()};
    const bool read = reading.numbers ? read_graph(&reading, graph) : i4_fail_memory(file->error);
    json_decref(reading.numbers);
    json_decref(graph);
    return read;
}
