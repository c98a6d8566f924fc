#include "sim/traffic.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/ascii.h"
#include "base/number.h"
#include "base/suggest.h"
#include "net/function.h"
#include "sim/settings.h"

static const double default_hot_share = 0.1;

static const struct i4_shape *shape_of(const struct i4_traffic *traffic)
{
    return i4_network_shape(i4_network_intact(traffic->job->network));
}

/* Whether processors send to memory banks, as on crossbar:8x4. */
static bool has_banks(const struct i4_traffic *traffic)
{
    return shape_of(traffic)->inputs != shape_of(traffic)->outputs;
}

/* Only where the outputs are not the inputs does a packet for the sender's number have a way to go.
 */
static void pair_up(struct i4_traffic *traffic, uint32_t rank, uint32_t partner)
{
    if (partner != rank || shape_of(traffic)->family == I4_FAMILY_MULTISTAGE || has_banks(traffic))
        traffic->senders[rank] = (struct i4_sender){.partner = partner, .partner_share = 1};
}

static bool fill_uniform(struct i4_traffic *traffic, const char *detail, struct i4_error *error)
{
    (void)detail;
    (void)error;
    const uint32_t ranks = traffic->job->ranks;
    for (uint32_t rank = 0; rank < ranks && ranks > 1; rank++)
        traffic->senders[rank].count = ranks;
    return true;
}

static bool fill_uniform_all(struct i4_traffic *traffic, const char *detail, struct i4_error *error)
{
    (void)detail;
    (void)error;
    for (uint32_t rank = 0; rank < traffic->job->ranks; rank++)
        traffic->senders[rank] =
            (struct i4_sender){.count = traffic->job->ranks, .includes_itself = true};
    return true;
}

static bool fill_permutation(struct i4_traffic *traffic, const char *detail, struct i4_error *error)
{
    uint64_t seed = traffic->seed;
    if (detail && !i4_count_parse(detail, 0, UINT64_MAX, &seed, error))
        return false;
    const uint32_t ranks = traffic->job->ranks;
    uint32_t *partners = calloc(ranks, sizeof *partners);
    if (!partners)
        return i4_fail_memory(error);
    for (uint32_t rank = 0; rank < ranks; rank++)
        partners[rank] = rank;
    i4_shuffle(partners, ranks, i4_sim_stream(seed, I4_STREAM_PERMUTATION, 0));
    for (uint32_t rank = 0; rank < ranks; rank++)
        pair_up(traffic, rank, partners[rank]);
    free(partners);
    return true;
}

static bool fill_bitcomp(struct i4_traffic *traffic, const char *detail, struct i4_error *error)
{
    (void)detail;
    const uint32_t ranks = traffic->job->ranks;
    if (ranks & (ranks - 1))
        return i4_fail(error, "it needs a power of two of terminals, not %u", ranks);
    for (uint32_t rank = 0; rank < ranks; rank++)
        pair_up(traffic, rank, ranks - 1 - rank);
    return true;
}

static bool fills_grid(const struct i4_traffic *traffic)
{
    const struct i4_shape *shape = shape_of(traffic);
    return shape->grid.dimensions > 0 && traffic->job->ranks == shape->nodes &&
           shape->nodes == shape->terminals;
}

static void shift_on_grid(struct i4_traffic *traffic, bool half_way)
{
    const struct i4_grid_shape *grid = &shape_of(traffic)->grid;
    for (uint32_t rank = 0; rank < traffic->job->ranks; rank++) {
        uint32_t partner = 0;
        uint32_t stride = 1;
        for (unsigned i = grid->dimensions; i-- > 0; stride *= grid->sizes[i]) {
            const uint32_t size = grid->sizes[i];
            partner += (rank / stride + (half_way ? (size + 1) / 2 - 1 : 1)) % size * stride;
        }
        pair_up(traffic, rank, partner);
    }
}

static bool fill_tornado(struct i4_traffic *traffic, const char *detail, struct i4_error *error)
{
    (void)detail;
    if (!fills_grid(traffic))
        return i4_fail(error, "it needs a ring, a mesh or a torus with one rank at every node");
    shift_on_grid(traffic, true);
    return true;
}

static bool fill_neighbor(struct i4_traffic *traffic, const char *detail, struct i4_error *error)
{
    (void)detail;
    (void)error;
    if (fills_grid(traffic))
        shift_on_grid(traffic, false);
    else
        for (uint32_t rank = 0; rank < traffic->job->ranks; rank++)
            pair_up(traffic, rank, (rank + 1) % traffic->job->ranks);
    return true;
}

/* "RANK" or "RANK,SHARE". */
static bool read_hot_spot(const char *detail, uint32_t ranks, uint64_t *hot, double *share,
                          struct i4_error *error)
{
    char number[I4_NUMBER_SIZE] = "";
    const size_t length = strcspn(detail, ",");
    if (length >= sizeof number)
        return i4_fail(error, "the rank's number is too long");
    memcpy(number, detail, length);
    if (!i4_count_parse(number, 0, ranks - 1, hot, error))
        return false;
    if (detail[length] == '\0')
        return true;
    char *end = NULL;
    *share = i4_float_read(detail + length + 1, &end);
    if (*end != '\0' || !(*share > 0 && *share <= 1))
        return i4_fail(error, "the share must be above 0 and at most 1, as in hotspot:0,0.2");
    return true;
}

static bool fill_hotspot(struct i4_traffic *traffic, const char *detail, struct i4_error *error)
{
    uint64_t hot = 0;
    double share = default_hot_share;
    if (detail && !read_hot_spot(detail, traffic->job->ranks, &hot, &share, error))
        return false;
    for (uint32_t rank = 0; rank < traffic->job->ranks; rank++) {
        traffic->senders[rank].partner = (uint32_t)hot;
        traffic->senders[rank].partner_share = rank == hot && !has_banks(traffic) ? 0 : share;
    }
    return fill_uniform(traffic, NULL, error);
}

/* The groups are those of a contiguous job, so another placement scatters the pattern. */
static bool fill_next_group(struct i4_traffic *traffic, const char *detail, struct i4_error *error)
{
    (void)detail;
    const uint32_t size = shape_of(traffic)->dragonfly.terminals;
    const uint32_t ranks = traffic->job->ranks;
    if (size == 0 || ranks <= size)
        return i4_fail(error, "it needs a dragonfly, and the terminals of at least two groups");
    for (uint32_t rank = 0; rank < ranks; rank++) {
        const uint32_t next = (rank / size + 1) * size;
        const uint32_t first = next < ranks ? next : 0;
        traffic->senders[rank].first = first;
        traffic->senders[rank].count = I4_MIN(ranks - first, size);
    }
    return true;
}

static const struct pattern {
    const char *name;
    bool (*fill)(struct i4_traffic *traffic, const char *detail, struct i4_error *error);
    bool takes_detail;
    enum i4_traffic_pattern kind;
} patterns[] = {
    {"uniform", fill_uniform, false, I4_PATTERN_OTHER},
    {"uniform-all", fill_uniform_all, false, I4_PATTERN_UNIFORM_ALL},
    {"bitcomp", fill_bitcomp, false, I4_PATTERN_OTHER},
    {"tornado", fill_tornado, false, I4_PATTERN_OTHER},
    {"neighbor", fill_neighbor, false, I4_PATTERN_OTHER},
    {"neighbour", fill_neighbor, false, I4_PATTERN_OTHER},
    {"permutation", fill_permutation, true, I4_PATTERN_OTHER},
    {"randperm", fill_permutation, true, I4_PATTERN_OTHER},
    {"next-group", fill_next_group, false, I4_PATTERN_NEXT_GROUP},
    {"hotspot", fill_hotspot, true, I4_PATTERN_HOTSPOT},
};

static const struct pattern *find_pattern(const char *text)
{
    for (size_t i = 0; i < I4_COUNT(patterns); i++) {
        const size_t length = strlen(patterns[i].name);
        if (i4_strncasecmp(text, patterns[i].name, length) == 0 &&
            (text[length] == '\0' || (text[length] == ':' && patterns[i].takes_detail)))
            return &patterns[i];
    }
    return NULL;
}

bool i4_traffic_is_named(const char *text)
{
    return find_pattern(text) != NULL;
}

static bool fill_function(struct i4_traffic *traffic, const char *text, struct i4_error *error)
{
    struct i4_function *function = i4_function_new(text, traffic->job->ranks, error);
    if (!function) {
        struct i4_suggestion suggestion = {.typed = text};
        for (size_t i = 0; i < I4_COUNT(patterns); i++)
            i4_suggestion_consider(&suggestion, patterns[i].name);
        if (suggestion.best && error->kind == I4_ERROR_INPUT)
            return i4_fail(error, "no such pattern; did you mean %s?", suggestion.best);
        return false;
    }
    for (uint32_t rank = 0; rank < traffic->job->ranks; rank++)
        pair_up(traffic, rank, i4_function_apply(function, rank));
    i4_function_free(function);
    return true;
}

/* Only processors send, and each spreads its packets over all the banks. */
static bool fit_to_banks(struct i4_traffic *traffic, struct i4_error *error)
{
    const struct i4_shape *shape = shape_of(traffic);
    for (uint32_t rank = 0; rank < traffic->job->ranks; rank++) {
        struct i4_sender *sender = &traffic->senders[rank];
        if (rank >= shape->inputs)
            *sender = (struct i4_sender){0};
        sender->count = I4_MIN(sender->count, shape->outputs);
        sender->includes_itself = true;
        if (sender->partner_share > 0 &&
            !i4_network_check_pair(traffic->job->network, rank, sender->partner, error))
            return false;
    }
    return true;
}

static bool fill(struct i4_traffic *traffic, const char *text, struct i4_error *error)
{
    const struct pattern *pattern = find_pattern(text);
    const char *colon = strchr(text, ':');
    traffic->pattern = pattern ? pattern->kind : I4_PATTERN_OTHER;
    if (pattern && pattern->fill == fill_uniform && has_banks(traffic))
        traffic->pattern = I4_PATTERN_UNIFORM_ALL;
    if (!(pattern ? pattern->fill(traffic, colon ? colon + 1 : NULL, error)
                  : fill_function(traffic, text, error)) ||
        (has_banks(traffic) && !fit_to_banks(traffic, error)))
        return false;
    for (uint32_t rank = 0; rank < traffic->job->ranks; rank++)
        traffic->sender_count += !i4_sender_is_silent(&traffic->senders[rank]);
    return traffic->sender_count > 0 || i4_fail(error, "no terminal would send to another");
}

bool i4_traffic_open(struct i4_traffic *traffic, const struct i4_job *job, const char *pattern,
                     uint64_t seed, struct i4_error *error)
{
    *traffic = (struct i4_traffic){job, calloc(job->ranks, sizeof *traffic->senders), .seed = seed};
    if (!traffic->senders)
        return i4_fail_memory(error);
    if (fill(traffic, pattern, error))
        return true;
    i4_error_prefix(error, "traffic '%.100s' on %s", pattern, i4_network_spec(job->network));
    return false;
}

/* Sets the running sums of each row, and returns their total; NaN if an entry is not a weight. */
static double sum_rows(struct i4_traffic *traffic, const struct i4_table *matrix,
                       struct i4_error *error)
{
    const uint32_t ranks = traffic->job->ranks;
    double total = 0;
    for (uint32_t from = 0; from < ranks; from++) {
        double sum = 0;
        for (uint32_t to = 0; to < ranks; to++) {
            const double weight = i4_word_float(matrix->words[(size_t)from * ranks + to]);
            if (!(weight == 0 || (weight >= 1e-100 && weight <= 1e100))) {
                (void)i4_fail(error,
                              "the traffic from rank %u to rank %u is %g; it must be 0, or from "
                              "1e-100 to 1e100",
                              from, to, weight);
                return NAN;
            }
            if (weight > 0 && !i4_network_check_pair(traffic->job->network, from, to, error))
                return NAN;
            sum += weight;
            traffic->sums[(size_t)from * ranks + to] = sum;
        }
        if (sum > 0)
            traffic->senders[from] = (struct i4_sender){.count = ranks, .includes_itself = true};
        traffic->sender_count += sum > 0;
        total += sum;
    }
    return total;
}

bool i4_traffic_open_matrix(struct i4_traffic *traffic, const struct i4_job *job,
                            const struct i4_table *matrix, struct i4_error *error)
{
    *traffic = (struct i4_traffic){.job = job};
    if (job->ranks > I4_MATRIX_MAX_RANKS)
        return i4_fail(error, "a traffic matrix may have at most %d ranks, not %u: give --ranks",
                       I4_MATRIX_MAX_RANKS, job->ranks);
    if (matrix->columns != job->ranks || matrix->count != (size_t)job->ranks * job->ranks)
        return i4_fail(error,
                       "the matrix is %zu×%zu, but it needs a row and a column for each of the %u "
                       "ranks; --ranks makes a smaller job",
                       matrix->count / I4_MAX(matrix->columns, 1), matrix->columns, job->ranks);
    traffic->senders = calloc(job->ranks, sizeof *traffic->senders);
    traffic->sums = calloc(matrix->count, sizeof *traffic->sums);
    if (!traffic->senders || !traffic->sums)
        return i4_fail_memory(error);
    const double total = sum_rows(traffic, matrix, error);
    if (!(total > 0))
        return total == 0 && i4_fail(error, "every entry of the matrix is 0");
    for (size_t i = 0; i < matrix->count; i++)
        traffic->sums[i] *= traffic->sender_count / total;
    return true;
}

void i4_traffic_close(struct i4_traffic *traffic)
{
    free(traffic->sums);
    free(traffic->senders);
}

/* The first receiver whose running sum is above a random point. */
static uint32_t draw_from_matrix(const struct i4_traffic *traffic, uint32_t rank,
                                 struct i4_random *random)
{
    const double *sums = traffic->sums + (size_t)rank * traffic->job->ranks;
    uint32_t low = 0;
    uint32_t high = traffic->job->ranks - 1;
    for (const double point = i4_random_unit(random) * sums[high]; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (sums[middle] > point)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

uint32_t i4_traffic_draw(const struct i4_traffic *traffic, uint32_t rank, struct i4_random *random)
{
    const struct i4_sender *sender = &traffic->senders[rank];
    if (traffic->sums)
        return draw_from_matrix(traffic, rank, random);
    if (sender->partner_share > 0 && i4_random_unit(random) < sender->partner_share)
        return sender->partner;
    const uint32_t spread = i4_sender_spread(sender, rank);
    const uint32_t drawn = sender->first + i4_random_below(random, spread);
    return drawn + ((spread < sender->count) & (drawn >= rank));
}

double i4_traffic_weight(const struct i4_traffic *traffic, uint32_t rank)
{
    if (traffic->sums)
        return traffic->sums[((size_t)rank + 1) * traffic->job->ranks - 1];
    return !i4_sender_is_silent(&traffic->senders[rank]);
}

double i4_traffic_share(const struct i4_traffic *traffic, uint32_t from, uint32_t to)
{
    if (traffic->sums) {
        const double *sum = &traffic->sums[(size_t)from * traffic->job->ranks + to];
        return *sum - (to > 0 ? sum[-1] : 0);
    }
    const struct i4_sender *sender = &traffic->senders[from];
    const double share = to == sender->partner ? sender->partner_share : 0;
    if ((to == from && !sender->includes_itself) || to - sender->first >= sender->count)
        return share;
    return share + (1 - sender->partner_share) / i4_sender_spread(sender, from);
}
