/* The classic machines. Each runs our instruction set with its own size, memory and network. */

#include "base/array.h"
#include "base/ascii.h"
#include "config/config.h"

const struct i4_preset i4_presets[] = {
    {
        .settings = {.name = "illiac4", .pes = 64, .memory = 2048, .network = "illiac"},
        .title = "ILLIAC IV, one quadrant",
        .routing = "the spiral: ±1 and ±WIDTH, modulo N",
        .masking = "a mode bit in each PE, set by a test or by a pattern from the control unit",
    },
    {
        .settings = {.name = "bsp", .pes = 16, .memory = 2048, .banks = 17, .network = "crossbar"},
        .title = "Burroughs Scientific Processor",
        .routing = "crossbar alignment networks between the PEs and the banks",
        .masking = "a bit vector that goes with a vector operation",
    },
    {
        .settings = {.name = "staran", .pes = 256, .memory = 2048, .network = "cube"},
        .title = "Goodyear STARAN, one array module",
        .routing = "the flip network: a multistage cube",
        .masking = "a mask register with a bit for each PE",
    },
    {
        .settings = {.name = "mp1", .pes = 16384, .memory = 2048, .network = "mp1"},
        .title = "MasPar MP-1",
        .routing = "the X-Net to eight neighbours, and a global router for GET and SEND",
        .masking = "an enable flag in each PE",
    },
    {
        .settings = {.name = "cm2", .pes = 65536, .memory = 1024, .network = "cm2"},
        .title = "Connection Machine CM-2",
        .routing = "a hypercube with 16 PEs at each node",
        .masking = "a context flag in each PE",
    },
};

const size_t i4_preset_count = I4_COUNT(i4_presets);

const struct i4_preset *i4_preset_find(const char *name, struct i4_error *error)
{
    struct i4_text names = {0};
    for (size_t i = 0; i < i4_preset_count; i++)
        if (i4_strcasecmp(name, i4_presets[i].settings.name) == 0)
            return &i4_presets[i];
    for (size_t i = 0; i < i4_preset_count; i++)
        i4_text_printf(&names, "%s%s", i ? ", " : "", i4_presets[i].settings.name);
    i4_fail(error, "unknown machine '%s'; the machines are %s", name, i4_text_string(&names));
    i4_text_free(&names);
    return NULL;
}
