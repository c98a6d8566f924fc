/* The vector paths, and which of them the host can run. */
#include "base/array.h"
#include "engine/engine.h"
#include "engine/jit/jit.h"

#if I4_X86_PATHS
#include <cpuid.h>

/* Every feature that the handlers and the JIT use. The system must also save the registers. */
static const struct i4_vector_path *best_path(void)
{
    enum { BASIC = bit_POPCNT | bit_OSXSAVE | bit_AVX | bit_SSE4_2, AVX2 = bit_AVX2 | bit_BMI2 };
    enum { AVX512 = bit_AVX512F | bit_AVX512DQ, YMM_STATE = 0x06, ZMM_STATE = 0xE6 };
    unsigned basic = 0;
    unsigned extended = 0;
    unsigned saved = 0;
    unsigned unused[3];
    __cpuid(1, unused[0], unused[1], basic, unused[2]);
    if ((basic & BASIC) != BASIC) /* a host with AVX has leaves up to 13, for XSAVE */
        return &i4_portable_path;
    __cpuid_count(7, 0, unused[0], extended, unused[1], unused[2]);
    __asm__("xgetbv" : "=a"(saved), "=d"(unused[0]) : "c"(0));
    if ((extended & AVX2) != AVX2 || (saved & YMM_STATE) != YMM_STATE)
        return &i4_portable_path;
    return (extended & AVX512) == AVX512 && (saved & ZMM_STATE) == ZMM_STATE ? &i4_avx512_path
                                                                             : &i4_avx2_path;
}

static const struct i4_vector_path *const paths[] = {&i4_portable_path, &i4_avx2_path,
                                                     &i4_avx512_path};

const struct i4_target *i4_vector_path_target(const struct i4_vector_path *path)
{
    return path == &i4_avx512_path ? &i4_avx512_target
           : path == &i4_avx2_path ? &i4_avx2_target
                                   : NULL;
}

#else

static const struct i4_vector_path *const paths[] = {&i4_portable_path};

static const struct i4_vector_path *best_path(void)
{
    return &i4_portable_path;
}

const struct i4_target *i4_vector_path_target(const struct i4_vector_path *path)
{
    (void)path;
    return NULL;
}

#endif

static bool is_path_name(const char *name)
{
    static const char *const names[] = {"avx512", "avx2", "neon", "portable"};
    for (size_t i = 0; i < I4_COUNT(names); i++)
        if (i4_strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

/* On ARM the portable path is NEON, and has both names. */
const struct i4_vector_path *i4_vector_path_find(const char *name, struct i4_error *error)
{
    const struct i4_vector_path *best = best_path();
    if (!name)
        return best;
    if (i4_strcasecmp(name, "portable") == 0)
        return &i4_portable_path;
    for (size_t i = 0; i < I4_COUNT(paths) && paths[i]->lanes <= best->lanes; i++)
        if (i4_strcasecmp(name, paths[i]->name) == 0)
            return paths[i];
    if (is_path_name(name))
        i4_fail(error, "this computer cannot run %s instructions; its best is %s", name,
                best->name);
    else
        i4_fail(error, "unknown vector path '%s'; the paths are avx512, avx2, neon and portable",
                name);
    return NULL;
}

const char *i4_engine_find_path(const char *name, struct i4_error *error)
{
    const struct i4_vector_path *path = i4_vector_path_find(name, error);
    return path ? path->name : NULL;
}

const char *i4_engine_vector_path(void)
{
    return best_path()->name;
}
