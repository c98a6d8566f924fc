/* Working out a machine from presets, the source's directives and the user's options. */
#ifndef I4_CONFIG_CONFIG_H
#define I4_CONFIG_CONFIG_H

#include "isa/program.h"

/* The settings of one layer. A zero or an empty string leaves that setting to the other layers. */
struct i4_settings {
    char name[64];
    char network[1024];
    uint32_t pes;
    uint32_t width;
    uint32_t memory;
    uint32_t banks;
    uint32_t costs[I4_COSTS];
    bool cost_given[I4_COSTS];
};

/* The layers, in order of priority. Each setting comes from the first that gives it, or else from
 * the default machine. */
enum i4_layer {
    I4_LAYER_OPTIONS,
    I4_LAYER_MACHINE, /* --machine */
    I4_LAYER_SOURCE,  /* PES, NETWORK, …; or all that an image records */
    I4_LAYER_SOURCE_MACHINE,
    I4_LAYER_FALLBACK, /* a command's own defaults */
    I4_LAYERS,
};

struct i4_layers {
    struct i4_settings of[I4_LAYERS];
};

struct i4_preset {
    struct i4_settings settings;
    const char *title;
    const char *routing; /* its network in words */
    const char *masking; /* how the real machine enabled its PEs */
};

/* The first is the default machine. */
extern const struct i4_preset i4_presets[];
extern const size_t i4_preset_count;

/* Returns NULL and fills *error if there is none. */
const struct i4_preset *i4_preset_find(const char *name, struct i4_error *error);

/* Reads what --machine names: a preset, or a machine file. */
bool i4_settings_of_machine(const char *name, struct i4_settings *settings, struct i4_error *error);

/* Sets "pes", "width", "memory", "banks", "net" or "cost" ("add=2,mul=4") from its text. */
bool i4_settings_set(struct i4_settings *settings, const char *key, const char *value,
                     struct i4_error *error);

void i4_settings_from_config(struct i4_settings *settings, const struct i4_config *config);

/* Fills all but the network, which stays as it was asked for. */
bool i4_config_size(const struct i4_layers *layers, struct i4_config *config,
                    struct i4_error *error);

/* The same, and fits the network. */
bool i4_config_resolve(const struct i4_layers *layers, struct i4_config *config,
                       struct i4_error *error);

#endif
