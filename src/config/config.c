#include "config/config.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/ascii.h"
#include "net/network.h"

static const uint32_t default_costs[I4_COSTS] = {
    [I4_CLASS_CU] = 2,  [I4_CLASS_MOVE] = 1, [I4_CLASS_MODE] = 1, [I4_CLASS_ADD] = 7,
    [I4_CLASS_MUL] = 9, [I4_CLASS_DIV] = 56, [I4_CLASS_MEM] = 7,  [I4_CLASS_HOP] = 2,
};

static bool set_number(uint32_t *setting, const char *text, uint32_t max, struct i4_error *error)
{
    uint64_t value = 0;
    if (!i4_count_parse(text, 1, max, &value, error))
        return false;
    *setting = (uint32_t)value;
    return true;
}

static bool set_cost(struct i4_settings *settings, const char *item, size_t length,
                     struct i4_error *error)
{
    char copy[64];
    char name[16];
    char value[32];
    int used = 0;
    snprintf(copy, sizeof copy, "%.*s", (int)length, item);
    if (sscanf(copy, " %15[a-zA-Z] = %31s %n", name, value, &used) != 2 || (size_t)used != length)
        return i4_fail(error, "'%s' is not a cost; write costs as add=2,mul=4", copy);
    uint64_t clocks = 0;
    if (!i4_count_parse(value, 0, I4_MAX_COST, &clocks, error))
        return false;
    bool known = false;
    for (enum i4_class cost = 0; cost < (int)I4_COSTS; cost++) {
        if (i4_strcasecmp(name, "all") == 0 || i4_strcasecmp(name, i4_class_name(cost)) == 0) {
            settings->costs[cost] = (uint32_t)clocks;
            settings->cost_given[cost] = known = true;
        }
    }
    return known || i4_fail(error,
                            "unknown cost '%s'; the costs are cu, move, mode, add, mul, div, mem, "
                            "hop and all",
                            name);
}

static bool set_costs(struct i4_settings *settings, const char *list, struct i4_error *error)
{
    for (;; list++) {
        const size_t length = strcspn(list, ",");
        if (!set_cost(settings, list, length, error))
            return false;
        list += length;
        if (!*list)
            return true;
    }
}

bool i4_settings_set(struct i4_settings *settings, const char *key, const char *value,
                     struct i4_error *error)
{
    if (strcmp(key, "pes") == 0)
        return set_number(&settings->pes, value, I4_MAX_PES, error);
    if (strcmp(key, "width") == 0)
        return set_number(&settings->width, value, I4_MAX_PES, error);
    if (strcmp(key, "memory") == 0)
        return set_number(&settings->memory, value, I4_ADDRESS_SPACE, error);
    if (strcmp(key, "banks") == 0)
        return set_number(&settings->banks, value, I4_MAX_BANKS, error);
    if (strcmp(key, "cost") == 0)
        return set_costs(settings, value, error);
    if (strcmp(key, "net") != 0)
        return i4_fail(error, "unknown setting '%s'", key);
    if (!*value || strlen(value) >= sizeof settings->network)
        return i4_fail(error, "'%s' is not a network; write one such as ring or mesh:8x8", value);
    snprintf(settings->network, sizeof settings->network, "%s", value);
    return true;
}

void i4_settings_from_config(struct i4_settings *settings, const struct i4_config *config)
{
    *settings = (struct i4_settings){.pes = config->pes,
                                     .width = config->width,
                                     .memory = config->memory,
                                     .banks = config->banks};
    memcpy(settings->name, config->name, sizeof settings->name);
    memcpy(settings->network, config->network, sizeof settings->network);
    for (size_t i = 0; i < I4_COSTS; i++) {
        settings->costs[i] = config->costs[i];
        settings->cost_given[i] = true;
    }
}

static void overlay(struct i4_config *config, const struct i4_settings *settings)
{
    if (settings->name[0])
        memcpy(config->name, settings->name, sizeof config->name);
    if (settings->network[0])
        memcpy(config->network, settings->network, sizeof config->network);
    /* A width from a lower layer was meant for that layer's number of PEs. */
    if (settings->pes && config->pes != settings->pes && config->width &&
        settings->pes % config->width != 0)
        config->width = 0;
    config->pes = settings->pes ? settings->pes : config->pes;
    config->width = settings->width ? settings->width : config->width;
    config->memory = settings->memory ? settings->memory : config->memory;
    config->banks = settings->banks ? settings->banks : config->banks;
    for (size_t i = 0; i < I4_COSTS; i++)
        if (settings->cost_given[i])
            config->costs[i] = settings->costs[i];
}

bool i4_config_size(const struct i4_layers *layers, struct i4_config *config,
                    struct i4_error *error)
{
    *config = (struct i4_config){0};
    memcpy(config->costs, default_costs, sizeof default_costs);
    overlay(config, &i4_presets[0].settings);
    /* --machine replaces the source's MACHINE completely, including its banks. */
    for (size_t layer = I4_LAYERS; layer-- > 0;)
        if (layer != I4_LAYER_SOURCE_MACHINE || layers->of[I4_LAYER_MACHINE].pes == 0)
            overlay(config, &layers->of[layer]);
    if (!config->width)
        config->width = i4_default_width(config->pes);
    if (!config->banks)
        config->banks = config->pes;
    if (config->pes % config->width != 0)
        return i4_fail(error, "a width of %" PRIu32 " does not divide %" PRIu32 " PEs",
                       config->width, config->pes);
    return true;
}

bool i4_config_resolve(const struct i4_layers *layers, struct i4_config *config,
                       struct i4_error *error)
{
    if (!i4_config_size(layers, config, error))
        return false;
    struct i4_network *network =
        i4_network_new(config->network, &(struct i4_fit){config->pes, config->width}, error);
    if (!network)
        return false;
    snprintf(config->network, sizeof config->network, "%s", i4_network_spec(network));
    i4_network_free(network);
    return true;
}
