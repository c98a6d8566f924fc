/* The host's limits, paths, in-memory files and the thread pool. */
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/file.h"
#include "base/pool.h"
#include "base/scope.h"
#include "host/cgroup.h"
#include "support/test.h"

static void the_smallest_cgroup_limit_counts(void **state)
{
    (void)state;
    test_shell(
        "mkdir -p v2/job/step v1/memory/job v1/cpu,cpuacct; cd v2; echo 4096 >job/memory.max\n"
        "echo max >job/step/memory.max; echo 'max 100000' >job/cpu.max\n"
        "echo '150000 100000' >job/step/cpu.max; cd ../v1\n"
        "echo 8192 >memory/job/memory.limit_in_bytes; cd cpu,cpuacct\n"
        "echo 300000 >cpu.cfs_quota_us; echo 100000 >cpu.cfs_period_us");
    test_write("two", "0::/job/step\n");
    test_write("one", "5:memory:/job\n3:cpu,cpuacct:/hidden/in/a/container\n1:name=systemd:/x\n");
    struct i4_cgroup_limits limits = i4_cgroup_limits("two", "v2");
    assert_true(limits.bytes == 4096 && limits.cores == 1.5);
    limits = i4_cgroup_limits("one", "v1");
    assert_true(limits.bytes == 8192 && limits.cores == 3);
    test_write("v1/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_true(isinf(i4_cgroup_limits("one", "v1").cores));
    assert_true(isinf(i4_cgroup_limits("none", "v2").bytes));
}

static void paths_have_one_shortest_spelling(void **state)
{
    static const char *const samples[][2] = {{"./a//b/../c", "a/c"},
                                             {"a/..", "."},
                                             {"../../a/../b", "../../b"},
                                             {"/a/./b/", "/a/b"},
                                             {"/a/..", "/"},
                                             {"...", "..."},
                                             {"", "."}};
    (void)state;
    for (size_t i = 0; i < I4_COUNT(samples); i++) {
        struct i4_text path = {0};
        i4_path_add_normal(&path, samples[i][0]);
        assert_string_equal(path.bytes, samples[i][1]);
        i4_text_free(&path);
    }
}

static void put(struct i4_store *store, const char *path, const char *text)
{
    struct i4_text contents = {0};
    i4_text_add(&contents, text);
    assert_true(i4_store_put(store, path, &contents));
}

static bool add_name(void *names, const char *name)
{
    i4_text_printf(names, "%s ", name);
    return true;
}

static void memory_files_hide_the_disk_and_make_folders(void **state)
{
    struct i4_store store = {0};
    struct i4_scope scope = {.files = &store};
    struct i4_text text = {0};
    struct i4_error error;
    (void)state;
    test_write("a", "disk");
    test_write("other", "disk");
    put(&store, "./a", "old");
    put(&store, "a", "memory");
    put(&store, "d/x/1", "");
    put(&store, "d/x.asm", "");
    put(&store, "d/x/2", "");
    i4_scope_enter(&scope);
    assert_true(i4_file_read("d/../a", 99, "it", &text, &error));
    assert_true(i4_file_is("other", I4_FILE_REGULAR) && i4_file_is("d/x/", I4_FILE_FOLDER));
    assert_true(i4_path_is_same("d/x/1", "./d/x/1") && !i4_path_is_same("d/x/1", "d/x/2"));
    assert_true(i4_folder_list("d", add_name, &text));
    assert_string_equal(text.bytes, "memoryx.asm x ");
    scope.no_disk = true;
    assert_false(i4_file_is("other", I4_FILE_REGULAR));
    assert_false(i4_file_write("other", &text, &error));
    assert_true(i4_store_put(&store, "a", NULL));
    assert_false(i4_file_read("a", 99, "it", &text, &error));
    i4_scope_leave(&scope);
    assert_string_equal(test_read("other"), "disk");
    i4_text_free(&text);
    i4_store_free(&store);
}

struct counting {
    atomic_uint runs[100];
    size_t failing;
};

/* It also checks that a worker has inherited the scope. */
static bool count_job(void *context, size_t index, struct i4_error *error)
{
    struct counting *counting = context;
    counting->runs[index] += i4_scope()->no_disk;
    return index != counting->failing || i4_fail(error, "job %zu failed", index);
}

static void the_pool_runs_each_job_once_until_one_fails(void **state)
{
    struct i4_call_flags flags = {0};
    struct i4_scope scope = {.no_disk = true, .flags = &flags};
    struct counting counting = {.failing = SIZE_MAX};
    struct i4_jobs jobs = {.count = 100, .threads = 4, .context = &counting, .run = count_job};
    struct i4_error error;
    (void)state;
    i4_scope_enter(&scope);
    assert_true(i4_pool_run(&jobs, &error));
    counting.failing = 9;
    jobs.threads = 1;
    assert_false(i4_pool_run(&jobs, &error));
    assert_string_equal(error.message, "job 9 failed");
    flags.cancelled = true;
    assert_true(i4_pool_run(&jobs, &error));
    i4_scope_leave(&scope);
    for (size_t i = 0; i < jobs.count; i++)
        assert_int_equal(counting.runs[i], i <= 9 ? 2 : 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_cgroup_limit_counts),
        cmocka_unit_test(paths_have_one_shortest_spelling),
        cmocka_unit_test(memory_files_hide_the_disk_and_make_folders),
        cmocka_unit_test(the_pool_runs_each_job_once_until_one_fails),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
