#include <unistd.h>

#include "example.h"

int main(void)
{
    /* Data files are named from the root of the source tree. */
    if (chdir(test_source_path(".")) != 0)
        return 1;
    return test_macros() + test_vectors() + test_matrices() + test_grids() + test_any_size();
}
