/* The handlers, built for AVX2. */
#define LANES 4
#define PATH i4_avx2_path
#define PATH_NAME "avx2"
#include "engine/interp/path.h"
