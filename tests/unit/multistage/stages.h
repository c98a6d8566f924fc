/* What the tests of multistage networks share. */
#ifndef I4_TESTS_STAGES_H
#define I4_TESTS_STAGES_H

#include "base/array.h"
#include "net/multistage/control.h"
#include "support/test.h"

static inline struct i4_multistage stages_of(enum i4_multistage_kind kind, uint32_t size)
{
    struct i4_multistage net;
    struct i4_error error;
    require(i4_multistage_init(&net, kind, size, &error));
    return net;
}

#endif
