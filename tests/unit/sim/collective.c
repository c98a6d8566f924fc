/* Collectives: right results, the traffic that they make, and wrong schedules caught. */
#include "sim/collective.h"

#include "rig.h"

enum damage { NO_DAMAGE, SEND_TOO_SOON, SEND_ELSEWHERE, ADD_TWICE };

struct trial {
    const char *spec;
    struct i4_collective collective;
    uint32_t ranks;
    enum i4_placement placement;
    enum damage damage;
};

struct result {
    struct i4_sim_outcome outcome;
    uint64_t flits;
    bool verified;
};

static struct result run(struct trial trial)
{
    struct rig rig;
    struct i4_job job;
    struct i4_schedule schedule;
    struct i4_error error;
    struct result result;
    rig_open(&rig, trial.spec, (struct i4_sim_settings){0});
    require(i4_job_open(&job, rig.network, trial.ranks, trial.placement, 1, &error));
    require(i4_schedule_open(&schedule, &job, trial.collective, &error));
    if (trial.damage == SEND_TOO_SOON)
        for (size_t i = 0; i < schedule.count; i++)
            schedule.sends[i].round = 0;
    if (trial.damage == SEND_ELSEWHERE)
        schedule.sends[schedule.count - 1].to = schedule.sends[schedule.count - 1].from;
    if (trial.damage == ADD_TWICE)
        schedule.sends[schedule.count - 1].effect = I4_EFFECT_ADD;
    require(i4_schedule_run(&schedule, rig.model, 0, &(struct i4_monitor){0}, &result.outcome,
                            &result.verified, &error));
    result.flits = schedule.units;
    i4_schedule_close(&schedule);
    i4_job_close(&job);
    rig_close(&rig);
    return result;
}

static void every_pair_is_verified_for_any_job_and_root(void **state)
{
    (void)state;
    const struct trial jobs[] = {
        {"dragonfly:2,4,2", {.length = 1, .root = 70}, .ranks = 72},
        {"dragonfly:2,4,2",
         {.length = 30, .root = 3, .segment = 7},
         13,
         .placement = I4_PLACEMENT_RANDOM},
        {"dragonfly+:4", {.length = 5, .root = 6}, 7, .placement = I4_PLACEMENT_ROUND_ROBIN},
        {"percs:2", {.length = 2}, .ranks = 2},
        {"percs:2", {.length = 2}, .ranks = 1},
    };
    for (size_t i = 0; i < I4_COUNT(jobs); i++) {
        for (unsigned pair = 0; pair < I4_OPERATIONS * I4_ALGORITHMS; pair++) {
            struct trial trial = jobs[i];
            trial.collective.operation = pair % I4_OPERATIONS;
            trial.collective.algorithm = pair / I4_OPERATIONS;
            if (trial.collective.operation == I4_OPERATION_ALLTOALL)
                trial.collective.algorithm =
                    pair / I4_OPERATIONS % 2 ? I4_ALGORITHM_RING : I4_ALGORITHM_LINEAR;
            assert_true(run(trial).verified);
        }
    }
}

static void a_wrong_schedule_is_not_verified(void **state)
{
    (void)state;
    for (enum i4_operation operation = 0; operation <= I4_OPERATION_ALLREDUCE; operation++) {
        for (enum i4_algorithm algorithm = I4_ALGORITHM_TREE; algorithm <= I4_ALGORITHM_RING;
             algorithm++) {
            struct trial trial = {
                "mesh:3x3", {operation, algorithm, 4, 0, 0}, .damage = SEND_TOO_SOON};
            assert_false(run(trial).verified);
            trial.damage = SEND_ELSEWHERE;
            assert_false(run(trial).verified);
            trial.damage = ADD_TWICE;
            assert_true(operation != I4_OPERATION_ALLREDUCE || !run(trial).verified);
        }
    }
}

static void algorithms_that_know_the_groups_enter_each_once(void **state)
{
    (void)state;
    for (enum i4_algorithm algorithm = I4_ALGORITHM_AWARE_RING; algorithm < I4_ALGORITHMS;
         algorithm++) {
        const struct trial trial = {"dragonfly:2,4,2",
                                    {I4_OPERATION_BROADCAST, algorithm, 16, 11, 0},
                                    .placement = I4_PLACEMENT_RANDOM};
        assert_int_equal(run(trial).outcome.global_flits, 8 * 16);
    }
    struct trial ring = {"dragonfly:2,4,2",
                         {I4_OPERATION_ALLGATHER, I4_ALGORITHM_AWARE_RING, 1, 0, 0},
                         .placement = I4_PLACEMENT_ROUND_ROBIN};
    assert_int_equal(run(ring).outcome.global_flits, 9 * 71);
    ring.collective.algorithm = I4_ALGORITHM_RING;
    assert_int_equal(run(ring).outcome.global_flits, 72 * 71);
}

/* Through a crossbar, a message of 10 flits takes 10 cycles, and is answered a cycle later. */
static void times_and_volumes_are_the_textbook_ones(void **state)
{
    (void)state;
    const struct {
        enum i4_operation operation;
        enum i4_algorithm algorithm;
        uint32_t cycles;
        uint32_t flits;
    } cases[] = {
        {I4_OPERATION_BROADCAST, I4_ALGORITHM_LINEAR, 70, 70},
        {I4_OPERATION_BROADCAST, I4_ALGORITHM_TREE, 32, 70},
        {I4_OPERATION_BROADCAST, I4_ALGORITHM_RING, 76, 70},
        {I4_OPERATION_SCATTER, I4_ALGORITHM_TREE, 72, 120},
        {I4_OPERATION_GATHER, I4_ALGORITHM_LINEAR, 70, 70},
        {I4_OPERATION_REDUCE, I4_ALGORITHM_RING, 76, 70},
        {I4_OPERATION_ALLGATHER, I4_ALGORITHM_RING, 76, 560},
        {I4_OPERATION_ALLGATHER, I4_ALGORITHM_LINEAR, 70, 560},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        const struct result result = run((struct trial){
            "crossbar:8", .collective = {cases[i].operation, cases[i].algorithm, 10, 0, 0}});
        assert_int_equal(result.outcome.cycles, cases[i].cycles);
        assert_int_equal(result.flits, cases[i].flits);
    }
}

/* A rank receives 71 blocks of 64 flits, so 4,544 cycles is the least possible. */
static void allgathers_that_know_the_groups_keep_every_rank_busy(void **state)
{
    (void)state;
    for (enum i4_algorithm algorithm = I4_ALGORITHM_AWARE_RING; algorithm <= I4_ALGORITHM_LLF;
         algorithm++) {
        const struct trial trial = {"dragonfly:2,4,2",
                                    {I4_OPERATION_ALLGATHER, algorithm, 64, 13, 0},
                                    .placement = I4_PLACEMENT_RANDOM};
        assert_in_range(run(trial).outcome.cycles, 4544, 4700);
    }
}

static const char *refusal(uint32_t ranks, struct i4_collective collective)
{
    static struct i4_error error;
    struct i4_network *network = i4_network_new("star:40000", NULL, &error);
    struct i4_job job;
    struct i4_schedule schedule;
    require(network && i4_job_open(&job, network, ranks, I4_PLACEMENT_CONTIGUOUS, 1, &error));
    const bool is_open = i4_schedule_open(&schedule, &job, collective, &error) &&
                         i4_schedule_check_size(&schedule, &error);
    i4_schedule_close(&schedule);
    i4_job_close(&job);
    i4_network_free(network);
    return is_open ? "" : error.message;
}

static void a_collective_has_limits(void **state)
{
    (void)state;
    struct i4_collective collective = {I4_OPERATION_BROADCAST, I4_ALGORITHM_TREE, 1, 0, 0};
    assert_string_equal(refusal(32768, collective), "");
    assert_contains(refusal(32769, collective), "at most 32768 ranks, not 32769");
    collective.length = 500000000;
    assert_string_equal(refusal(3, collective), "");
    collective.length++;
    assert_contains(refusal(3, collective), "flits, and the limit is 1000000000");
    collective = (struct i4_collective){I4_OPERATION_ALLGATHER, I4_ALGORITHM_LINEAR, 1, 0, 0};
    assert_string_equal(refusal(2048, collective), "");
    assert_contains(refusal(2049, collective), "passes the limit of 4194304 messages");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_is_verified_for_any_job_and_root),
        cmocka_unit_test(a_wrong_schedule_is_not_verified),
        cmocka_unit_test(algorithms_that_know_the_groups_enter_each_once),
        cmocka_unit_test(times_and_volumes_are_the_textbook_ones),
        cmocka_unit_test(allgathers_that_know_the_groups_keep_every_rank_busy),
        cmocka_unit_test(a_collective_has_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
