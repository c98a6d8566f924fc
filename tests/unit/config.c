/* Where a machine's settings come from. */
#include <stdio.h>

#include "base/array.h"
#include "support/test.h"

static void expect(const char *source, const char *options, const char *expected)
{
    struct test_program test = test_assemble(source, options);
    char text[sizeof(struct i4_config) + 128];
    const struct i4_config *config = test.program ? &test.program->config : NULL;
    if (config)
        snprintf(text, sizeof text, "%s %u/%u %u %u %s add=%u", config->name, config->pes,
                 config->width, config->memory, config->banks, config->network,
                 config->costs[I4_CLASS_ADD]);
    assert_string_equal(config ? text : test.error.message, expected);
    test_close(&test);
}

static void each_setting_comes_from_the_strongest_party(void **state)
{
    (void)state;
    expect("", "", "illiac4 64/8 2048 64 illiac:64 add=7");
    expect("MACHINE bsp", "", "bsp 16/4 2048 17 crossbar:16 add=7");
    expect("MACHINE bsp", "machine=illiac4", "illiac4 64/8 2048 64 illiac:64 add=7");
    expect("PES 8\nMACHINE \"BSP\"\nBANKS 5", "", "bsp 8/4 2048 5 crossbar:8 add=7");
    expect("MACHINE bsp\nNETWORK ring\nMEMORY 9", "", "bsp 16/4 9 17 ring:16 add=7");
    expect("PES 8\nNETWORK \"ring\"", "machine=staran", "staran 256/16 2048 256 cube:256 add=7");
    expect("PES 8", "pes=32 machine=staran cost=all=1", "staran 32/8 2048 32 cube:32 add=1");
}

static void width_defaults_to_the_smallest_divisor_from_the_root(void **state)
{
    (void)state;
    expect("", "pes=1", "illiac4 1/1 2048 1 illiac:1 add=7");
    expect("", "pes=7", "illiac4 7/7 2048 7 illiac:7 add=7");
    expect("PES 16\nWIDTH 16", "pes=24", "illiac4 24/6 2048 24 illiac:24 add=7");
    expect("", "width=7", "a width of 7 does not divide 64 PEs");
    expect("NETWORK nope", "pes=4", "test.asm does not assemble: 1 error");
}

static void settings_are_checked(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"pes", "1048576", NULL},
        {"pes", "1048577", "1048577 is outside the range 1 to 1048576"},
        {"memory", "65536", NULL},
        {"memory", "65537", "range 1 to 65536"},
        {"banks", "2097152", NULL},
        {"banks", "2097153", "range 1 to 2097152"},
        {"cost", " ADD = 1000000, mul=0", NULL},
        {"cost", "add=1000001", "range 0 to 1000000"},
        {"cost", "add", "'add' is not a cost"},
        {"cost", "sub=1", "unknown cost 'sub'"},
        {"threads", "256", NULL},
        {"threads", "257", "range 1 to 256"},
        {"net", "", "is not a network"},
        {"engine", "turbo", "unknown engine"},
        {"max-memory", "0", "more than 0"},
        {"load", "a.csv", "write PLACE=FILE"},
        {"machine", "cray", "the machines are illiac4, bsp, staran, mp1, cm2"},
        {"colour", "red", "unknown setting 'colour'"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_setup setup = {0};
        struct i4_error error;
        assert_int_equal(i4_setup_set(&setup, cases[i][0], cases[i][1], &error), !cases[i][2]);
        if (cases[i][2])
            assert_contains(error.message, cases[i][2]);
        i4_setup_free(&setup);
    }
}

static void machine_file_of_version_1_loads_for_ever(void **state)
{
    (void)state;
    test_write("m.json",
               "\xEF\xBB\xBF{\"version\": 1, \"name\": \"我的\", \"pes\": 32, \"width\": 16,\r\n"
               "\"memory\": 100, \"banks\": 33, \"network\": \"torus\", \"costs\": {\"add\": 3}}");
    expect("PES 8", "machine=m.json", "我的 32/16 100 33 torus:2x16 add=3");
    test_write("m.json", "{\"net\": \"ring\", \"cost\": \"add=2\"}");
    expect("PES 8", "machine=m.json", "custom 8/4 2048 8 ring:8 add=2");
}

static void machine_file_names_its_faults(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{\"pes\": 4,\n}", "m.json: line 2, column 1"},
        {"[]", "holds one JSON object"},
        {"{\"version\": 2}", "this release reads version 1"},
        {"{\"pes\": 4.5}", "m.json: \"pes\": '4.5' is not a whole number"},
        {"{\"pes\": []}", "a number or a string is needed"},
        {"{\"pess\": 4}", "unknown setting 'pess'"},
        {"{\"name\": \"a\\u001b\"}", "a name is one line"},
        {"{\"costs\": {\"add\": \"x\"}}", "must be a number"},
        {"{\"costs\": {\"add\": -1}}", "outside the range"},
    };
    for (size_t i = 0; i < I4_COUNT(cases); i++) {
        struct i4_settings settings;
        struct i4_error error;
        test_write("m.json", cases[i][0]);
        assert_false(i4_settings_of_machine("m.json", &settings, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_setting_comes_from_the_strongest_party),
        cmocka_unit_test(width_defaults_to_the_smallest_divisor_from_the_root),
        cmocka_unit_test(settings_are_checked),
        cmocka_unit_test(machine_file_of_version_1_loads_for_ever),
        cmocka_unit_test(machine_file_names_its_faults),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
