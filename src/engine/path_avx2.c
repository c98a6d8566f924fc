/* The kernels, built for AVX2. */
#include "engine/fast.h"

#if I4_X86_PATHS
#define LANES 4
#define TARGET __attribute__((target("avx2,bmi2,popcnt")))
#define PATH i4_avx2_path
#define PATH_NAME "avx2"
#include "engine/kernels/path.h"
#endif
