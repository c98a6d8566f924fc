/* The kernels, built for AVX-512. */
#include "engine/fast.h"

#if I4_X86_PATHS
#define LANES 8
#define TARGET __attribute__((target("avx512f,avx512dq,bmi2,popcnt")))
#define PATH i4_avx512_path
#define PATH_NAME "avx512"
#include "engine/kernels/path.h"
#endif
