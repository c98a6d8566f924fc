/* The handlers, built for the vectors that every host of this kind has: SSE2, NEON, WebAssembly
 * SIMD, or none. */
#define LANES 2
#define PATH i4_portable_path
#if defined(__aarch64__)
#define PATH_NAME "neon"
#else
#define PATH_NAME "portable"
#endif
#include "engine/interp/path.h"
