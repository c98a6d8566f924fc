/* Give a shortest path between two nodes. Any shortest one is right. */
#include <inttypes.h>

#include "base/array.h"
#include "exercises/kinds.h"
#include "net/paths.h"

enum { NETWORK, SOURCE, DESTINATION };
enum { NODES = 64, MIN_HOPS = 3 };

static const struct {
    const char *spec;
    const char *words;
    const char *chinese;
    bool is_drawn; /* the others have too many links for a figure to help */
} networks[] = {
    {"illiac:64", "The ILLIAC IV network joins each of 64 nodes to those at ±1 and ±8, mod 64",
     "ILLIAC IV 网络的 64 个结点各与 ±1、±8（模 64）的结点相连", true},
    {"hypercube:64", "A hypercube joins each of 64 nodes to those that differ in one bit",
     "超立方体的 64 个结点各与编号只有一位不同的结点相连", false},
    {"torus:8x8", "An 8×8 torus has its nodes numbered row by row from 0",
     "8×8 环网的结点从 0 开始按行编号", true},
    {"mesh:8x8", "An 8×8 mesh has its nodes numbered row by row from 0",
     "8×8 网格的结点从 0 开始按行编号", true},
    {"pm2i:64", "A PM2I network joins each of 64 nodes to those at ±2^i, mod 64",
     "PM2I 网络的 64 个结点各与 ±2^i（模 64）的结点相连", false},
    {"shuffle-exchange:64",
     "In a shuffle-exchange network of 64 nodes, a step is one shuffle or "
     "one exchange",
     "在 64 个结点的混洗交换网络中，一步是一次全混洗或一次交换", false},
};

static void work_out(struct i4_quiz *quiz, const struct i4_network *network)
{
    const uint32_t destination = quiz->facts[DESTINATION];
    uint32_t node = quiz->facts[SOURCE];
    i4_text_printf(&quiz->answer, "%" PRIu32, node);
    while (node != destination) {
        char name[I4_PORT_NAME_SIZE];
        const uint32_t port = i4_network_next_port(network, node, destination);
        const uint32_t next = i4_network_neighbour(network, node, port);
        i4_text_printf(&quiz->working, "%2" PRIu32 " → %2" PRIu32 "  %s\n", node, next,
                       i4_network_port_name(network, node, port, name));
        i4_text_printf(&quiz->answer, " %" PRIu32, next);
        node = next;
    }
    I4_SAY(quiz, working,
           "No path has fewer than %" PRIu32 " steps; any other with as many is right too.\n",
           "最短路径有 %" PRIu32 " 步；步数相同的其他路径也正确。\n",
           i4_network_hops(network, quiz->facts[SOURCE], destination));
}

static bool make(struct i4_quiz *quiz, struct i4_picker *picker, struct i4_error *error)
{
    uint32_t *facts = quiz->facts;
    facts[NETWORK] = i4_picker_next(picker, I4_COUNT(networks));
    struct i4_network *network = i4_network_new(networks[facts[NETWORK]].spec, NULL, error);
    if (!network)
        return false;
    facts[SOURCE] = i4_picker_next(picker, NODES);
    uint64_t far = 0;
    for (uint32_t node = 0; node < NODES; node++)
        if (i4_network_hops(network, facts[SOURCE], node) >= MIN_HOPS)
            far |= UINT64_C(1) << node;
    facts[DESTINATION] = i4_picker_next_bit(picker, &far);
    I4_SAY(quiz, question,
           "%s.\nGive a shortest path from %" PRIu32 " to %" PRIu32
           ". Answer with its nodes in order, both ends included.\n",
           "%s。\n请给出从 %" PRIu32 " 到 %" PRIu32 " 的一条最短路径，依次写出各结点，包括两端。\n",
           I4_WORDS(quiz, networks[facts[NETWORK]].words, networks[facts[NETWORK]].chinese),
           facts[SOURCE], facts[DESTINATION]);
    quiz->figure = networks[facts[NETWORK]].is_drawn ? networks[facts[NETWORK]].spec : NULL;
    work_out(quiz, network);
    i4_network_free(network);
    return true;
}

static bool walk(const struct i4_quiz *quiz, const struct i4_network *network,
                 const struct i4_quiz_reply *reply, struct i4_error *error)
{
    const uint32_t *facts = quiz->facts;
    uint32_t nodes[I4_REPLY_WORDS];
    for (size_t i = 0; i < reply->count; i++)
        if (!i4_network_parse_terminal(network, reply->words[i], &nodes[i], error))
            return false;
    const struct i4_node_path path = {reply->count, nodes};
    size_t step = 0;
    const enum i4_path_verdict verdict =
        i4_path_check(network, facts[SOURCE], facts[DESTINATION], &path, &step);
    if (verdict == I4_PATH_WRONG_START)
        return i4_fail(error, "the path must start at %" PRIu32, facts[SOURCE]);
    if (verdict == I4_PATH_NO_LINK)
        return i4_fail(error, "step %zu: no link leads from %s to %s", step, reply->words[step - 1],
                       reply->words[step]);
    if (verdict == I4_PATH_WRONG_END)
        return i4_fail(error, "the path must end at %" PRIu32, facts[DESTINATION]);
    return path.count - 1 == i4_network_hops(network, facts[SOURCE], facts[DESTINATION]) ||
           i4_fail(error, "that is a path, but one with fewer than %zu steps exists",
                   path.count - 1);
}

static bool check(const struct i4_quiz *quiz, const struct i4_quiz_reply *reply,
                  struct i4_error *error)
{
    struct i4_network *network = i4_network_new(networks[quiz->facts[NETWORK]].spec, NULL, error);
    const bool right = network && walk(quiz, network, reply, error);
    i4_network_free(network);
    return right;
}

const struct i4_quiz_kind i4_quiz_path = {{"path", "paths", "shortest-path"}, make, check, false};
