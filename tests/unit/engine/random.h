/* Seeded random programs, run on the plain engine and on fast ones side by side. */
#ifndef I4_TESTS_ENGINE_RANDOM_H
#define I4_TESTS_ENGINE_RANDOM_H

#include "base/random.h"
#include "support/test.h"

/* Any valid instruction may appear, but most are such as do not fault. If `moves_only`, there are
 * just a few kinds of load, store and route, and ADD, so that many more of them meet in a block. */
struct i4_program *random_program(struct i4_random *random, uint32_t pes, bool moves_only);

/* A word that floats and integers both find awkward, or a small number. */
uint64_t random_word(struct i4_random *random);

struct comparison {
    uint32_t pes;
    uint32_t threads;
    uint32_t programs; /* times $ILLIAC_TEST_SCALE, if that is set */
    uint64_t steps;    /* of each */
    bool moves_only;
    bool takes_turns; /* each program runs on one path, not on all */
};

/* Tries every vector path that the host has. Adds to `ran`, unless it is NULL, the instructions
 * that completed, by opcode. */
void compare_engines(struct comparison comparison, uint64_t *ran);

/* These skip the test on a host that lacks the vector path, or a JIT. */
void require_path(const char *name);
void require_jit(void);

/* Gives the fast engine's run, having checked it against the plain one's. */
struct test_program run_both(const char *source, const char *options);

/* The first part of the state that differs, or NULL. */
const char *machines_differ(const struct i4_machine *a, const struct i4_machine *b);

#endif
