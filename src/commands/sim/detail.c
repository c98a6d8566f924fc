/* The files that show where the traffic of one run went: --links, --heatmap and --packets. */
#include <math.h>

#include "base/file.h"
#include "commands/sim/sim.h"
#include "draw/diagram.h"

enum { ROWS_IN_PIECE = 4096 };

const struct i4_option i4_sim_detail_options[] = {
    {"links", "OUT", "write each link's use as a table", 0},
    {"heatmap", "OUT.svg", "draw each link's use on the network's figure", 0},
    {"packets", "OUT", "write each packet as a row of a table", 0},
    {0},
};

struct detail {
    const struct i4_recorder *recorder;
    double cycles; /* in which flits were counted */
    size_t rows_done;
};

bool i4_sim_open_detail(struct i4_request *request, const struct i4_model *model, size_t runs,
                        struct i4_recorder *recorder, struct i4_watcher *watcher)
{
    struct i4_error error;
    for (const struct i4_option *option = i4_sim_detail_options; option->name; option++) {
        if (runs != 1 && i4_option_value(request, option->name)) {
            i4_refuse(request,
                      "--%s shows one run: give one value for each option, and no --saturation",
                      option->name);
            return false;
        }
    }
    const bool draws = i4_option_value(request, "heatmap") != NULL;
    if (draws && !model->wiring.stages.columns && !i4_network_has_links(model->wiring.network)) {
        i4_refuse(request, "--heatmap: %s has no links between routers to draw",
                  i4_network_spec(model->wiring.network));
        return false;
    }
    if (draws && !i4_diagram_check_size(model->wiring.network, 0, false, &error)) {
        i4_refuse(request, "--heatmap: %s is too large to draw; --links gives a table",
                  i4_network_spec(model->wiring.network));
        return false;
    }
    recorder->model = model;
    recorder->logs_packets = i4_option_value(request, "packets") != NULL;
    return i4_recorder_open(recorder, draws || i4_option_value(request, "links"), watcher,
                            &error) ||
           i4_sim_fail(request, &error);
}

static double use_of(const struct detail *detail, size_t channel)
{
    return (double)detail->recorder->flits[channel] / detail->cycles;
}

static bool add_links(void *context, struct i4_text *csv)
{
    struct detail *detail = context;
    const struct i4_model *model = detail->recorder->model;
    const struct i4_sim_wiring *wiring = &model->wiring;
    const size_t end = I4_MIN(detail->rows_done + ROWS_IN_PIECE, wiring->links);
    i4_text_add(csv, detail->rows_done ? "" : "from,to,port,global,delay,flits,use\n");
    for (uint32_t link = (uint32_t)detail->rows_done; link < end; link++) {
        const uint64_t flits = detail->recorder->flits[link];
        const uint32_t from = wiring->from[link];
        /* The links that lead back to a multistage network's inputs are only for `valiant`. */
        const bool is_real = wiring->stages.columns ? wiring->to[link] / wiring->stages.rows >
                                                          from / wiring->stages.rows
                                                    : wiring->to[link] != from;
        if (is_real || flits > 0)
            i4_text_printf(csv, "%u,%u,%u,%d,%u,%llu,%.6g\n", from, wiring->to[link],
                           link - wiring->first_link[from], i4_wiring_is_global(wiring, link),
                           i4_model_link_delay(model, link), (unsigned long long)flits,
                           use_of(detail, link));
    }
    detail->rows_done = end;
    return end < wiring->links;
}

static bool add_packets(void *context, struct i4_text *csv)
{
    struct detail *detail = context;
    const struct i4_recorder *recorder = detail->recorder;
    const size_t end = I4_MIN(detail->rows_done + ROWS_IN_PIECE, recorder->packet_count);
    i4_text_add(csv, detail->rows_done
                         ? ""
                         : "created,source,destination,flits,arrived,latency,hops,detoured\n");
    for (; detail->rows_done < end; detail->rows_done++) {
        const struct i4_packet_record *packet = &recorder->packets[detail->rows_done];
        const unsigned long long created = packet->created;
        i4_text_printf(csv, "%llu,%u,%u,%u,%llu,%u,%u,%d\n", created, packet->source,
                       packet->destination, packet->flits, created + packet->latency,
                       packet->latency, packet->hops, packet->detoured);
    }
    return end < recorder->packet_count;
}

static bool save_table(struct i4_request *request, const char *option, struct detail detail,
                       bool (*add)(void *, struct i4_text *), struct i4_error *error)
{
    const char *path = i4_option_value(request, option);
    request->is_text_replaced |= path && strcmp(path, "-") == 0;
    return !path || i4_file_write_pieces(path, add, &detail, error);
}

static double heat(const void *context, uint32_t node, uint32_t port)
{
    const struct detail *detail = context;
    const struct i4_sim_wiring *wiring = &detail->recorder->model->wiring;
    if (node >= wiring->routers || port >= wiring->first_link[node + 1] - wiring->first_link[node])
        return 0;
    const struct i4_multistage *stages = &wiring->stages;
    if (stages->columns && node / stages->rows + 1 == stages->columns) { /* to an output */
        const uint32_t output =
            i4_multistage_follow(stages, stages->columns - 1, node % stages->rows, port);
        if (wiring->exit[output] == node)
            return fmin(1, use_of(detail, i4_wiring_ejection(wiring, output)));
    }
    return fmin(1, use_of(detail, wiring->first_link[node] + port));
}

static bool save_heat_map(struct i4_request *request, const struct detail *detail,
                          struct i4_error *error)
{
    const char *path = i4_option_value(request, "heatmap");
    if (!path)
        return true;
    const struct i4_model *model = detail->recorder->model;
    const struct i4_network *network = model->wiring.network;
    struct i4_text caption = {0};
    struct i4_text svg = {0};
    i4_text_printf(&caption, "the use of each link under %s routing",
                   i4_routing_names[model->settings.routing]);
    const struct i4_diagram figure = {network, i4_text_string(&caption), .heat = heat,
                                      .heat_context = detail,
                                      .stages = i4_network_multistage(network)};
    svg.failed = caption.failed;
    const bool done = i4_diagram_svg(&figure, &svg, error) && i4_file_write(path, &svg, error);
    request->is_text_replaced |= strcmp(path, "-") == 0;
    i4_text_free(&caption);
    i4_text_free(&svg);
    return done;
}

bool i4_sim_save_detail(struct i4_request *request, const struct i4_recorder *recorder,
                        const struct i4_sim_outcome *outcome)
{
    const uint64_t end = I4_MAX(outcome->cycles, recorder->first_cycle + 1);
    const struct detail detail = {recorder, (double)(end - recorder->first_cycle), 0};
    struct i4_error error;
    if (recorder->unlogged > 0)
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_WARNING, (struct i4_location){0},
                           "--packets has only the first %d packets, and leaves out %llu",
                           I4_RECORDER_MAX_PACKETS, (unsigned long long)recorder->unlogged);
    return ((!recorder->failed || i4_fail_memory(&error)) &&
            save_table(request, "links", detail, add_links, &error) &&
            save_table(request, "packets", detail, add_packets, &error) &&
            save_heat_map(request, &detail, &error)) ||
           i4_sim_fail(request, &error);
}
