/* The textbook formulas that a run can be held against. */
#ifndef I4_SIM_THEORY_H
#define I4_SIM_THEORY_H

#include "sim/model.h"
#include "sim/traffic.h"

struct i4_theory {
    const char *formula; /* in words; NULL if none is known for this run */
    double accepted;     /* at the load that was asked about */
    double limit;        /* the highest load that is carried, unless packets are dropped */
};

struct i4_theory i4_theory_find(const struct i4_model *model, const struct i4_traffic *traffic,
                                double load);

#endif
