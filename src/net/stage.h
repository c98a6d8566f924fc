/* A function as its reader leaves it for its evaluator. */
#ifndef I4_NET_STAGE_H
#define I4_NET_STAGE_H

#include "net/function.h"

enum i4_stage_kind {
    I4_STAGE_IDENTITY,
    I4_STAGE_CUBE,
    I4_STAGE_PM2,
    I4_STAGE_SHIFT,
    I4_STAGE_SHUFFLE,
    I4_STAGE_BUTTERFLY,
    I4_STAGE_REVERSE,
    I4_STAGE_TRANSPOSE,
    I4_STAGE_GRAY,
    I4_STAGE_COMPLEMENT,
    I4_STAGE_CYCLES,
};

/* The bits on which a shuffle, a butterfly or a reversal acts. */
enum i4_stage_field { I4_FIELD_ALL, I4_FIELD_SUB, I4_FIELD_SUPER };

/* A point of a cycle, with the one after it and the one before. */
struct i4_cycle_point {
    uint32_t point;
    uint32_t to[2];
};

struct i4_stage {
    enum i4_stage_kind kind;
    enum i4_stage_field field;
    bool inverse;    /* so also unshuffle, pm2-K and shift-M */
    uint32_t number; /* the K or M of the name, or the bits in the field */
    size_t first;    /* of cycles: their points among the function's, in ascending order */
    size_t count;
};

struct i4_function {
    uint32_t size;
    uint32_t bits;
    struct i4_stage *stages;
    size_t stage_count;
    struct i4_cycle_point *points;
    size_t point_count;
};

#endif
