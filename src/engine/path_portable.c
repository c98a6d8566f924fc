/* The kernels, built for whatever vectors every host of this kind has. */
#define LANES 2
#define PATH i4_portable_path
#define PATH_NAME "portable"
#include "engine/kernels/path.h"
