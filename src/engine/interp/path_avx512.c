/* The handlers, built for AVX-512. */
#define LANES 8
#define PATH i4_avx512_path
#define PATH_NAME "avx512"
#include "engine/interp/path.h"
