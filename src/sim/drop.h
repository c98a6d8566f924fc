/* Networks without buffers, as Patel analysed them. */
#ifndef I4_SIM_DROP_H
#define I4_SIM_DROP_H

#include "sim/load.h"

/* As i4_load_run, for a model whose switching is `drop`. */
bool i4_drop_run(const struct i4_model *model, const struct i4_traffic *traffic, double load,
                 const struct i4_monitor *monitor, struct i4_sim_outcome *outcome,
                 struct i4_error *error);

#endif
