/* A short run cannot see a queue that grows slowly, so a bisection of short runs ends too high. Its
 * answer is only a candidate. Long runs then step down from it, until two in a row are steady: not
 * saturated, and with a latency that does not rise. One is not enough, since a network close to
 * saturation may run well for a long time and then collapse.
 *
 *     short runs   0.492 no, 0.246 yes, 0.369 yes, … 0.458 yes, 0.461 no
 *     long runs    0.458 saturated, 0.454 rising, 0.448 steady, 0.444 steady: from 0.444 to 0.458
 */
#include "sim/search.h"

#include <math.h>

#include "base/number.h"

struct search {
    const struct i4_traffic *traffic;
    const struct i4_monitor *monitor;
    struct i4_sim_outcome *outcome;
    double *limit;
};

static bool try_load(const struct search *search, const struct i4_model *model, double load,
                     struct i4_error *error)
{
    if (!i4_load_run(model, search->traffic, load, search->monitor, search->outcome, error))
        return false;
    if (search->outcome->saturated)
        *search->limit = load;
    return true;
}

static bool bisect(const struct search *search, const struct i4_model *model, double *carried,
                   struct i4_error *error)
{
    double load = *search->limit;
    for (unsigned i = 0; i <= I4_SEARCH_HALVINGS && *carried < *search->limit; i++) {
        if (!try_load(search, model, load, error))
            return false;
        if (i4_outcome_is_cut_short(search->outcome))
            break;
        *carried = search->outcome->saturated ? *carried : load;
        load = (*carried + *search->limit) / 2;
    }
    return true;
}

/* A queue at its critical load grows with the root of the time, by about a third from one half of a
 * run to the next. A short queue may change by as large a share, but only by a few cycles. */
static bool is_steady(const struct i4_sim_outcome *outcome)
{
    const double allowed = fmax(outcome->latency / 10, sqrt((double)outcome->cycles) / 16);
    return !outcome->saturated && !(outcome->latency_rise > allowed);
}

static uint32_t stretch(uint32_t cycles)
{
    return (uint32_t)I4_MIN((uint64_t)cycles * I4_SEARCH_STRETCH, I4_SIM_MAX_CYCLES);
}

bool i4_search_run(const struct i4_model *model, const struct i4_traffic *traffic, double bound,
                   const struct i4_monitor *monitor, struct i4_sim_outcome *outcome, double *limit,
                   struct i4_error *error)
{
    const struct search search = {traffic, monitor, outcome, limit};
    *limit = isnan(bound) ? 1 : bound;
    double load = 0;
    if (!bisect(&search, model, &load, error))
        return false;
    struct i4_model longer = *model; /* which shares its tables */
    longer.settings.warmup = stretch(model->settings.warmup);
    longer.settings.cycles = stretch(model->settings.cycles);
    const double resolution = (isnan(bound) ? 1 : bound) / (1 << I4_SEARCH_HALVINGS);
    double step = resolution;
    for (bool was_steady = load == 1; !i4_outcome_is_cut_short(outcome);) {
        if (!try_load(&search, &longer, load, error))
            return false;
        if (load == 0 || (was_steady && is_steady(outcome)))
            break;
        was_steady = is_steady(outcome);
        load = fmax(0, load - (was_steady ? resolution : step));
        step *= 1.5;
    }
    return true;
}
