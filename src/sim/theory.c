#include "sim/theory.h"

#include <math.h>

struct i4_theory i4_theory_find(const struct i4_model *model, const struct i4_traffic *traffic,
                                double load)
{
    (void)model;
    (void)traffic;
    (void)load;
    return (struct i4_theory){0};
}
