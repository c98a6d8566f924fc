/* When an allocation or a write fails, a command must say so, exit with 2 and spoil no file.
 * Under AddressSanitizer a leak changes the exit status, so that is tested too. */
#include <stdlib.h>

#include "base/array.h"
#include "support/test.h"

/* Those that write a file call it out.*. */
static const char *const commands[] = {
    "run p.asm --load A=a.csv --save A=out.csv --dump RGA --check --profile --trace",
    "run p.asm --machine m.json --load A=a.csv --save A=out.npy --net ring/benes --dump A --json",
    "run wrong.asm --json",
    "asm p.asm -o out.img --listing",
    "dis p.img",
    "machine --json",
    "debug p.asm -x script",
    "grade lab.json p.asm wrong.asm --jobs 1 --csv out.csv --json",
    "grade lab.json class --roster r.csv --similar --feedback notes --jobs 1 --gradebook out.csv",
    "run p.asm --lab lab.json --trial 2 --json",
    "exam trace omega --roster r.csv --secret x --json",
    "examples lab3 -o -",
    "net map 'cube0((0 1)(2 3))' --size 8",
    "net info mesh:3x3 ccc:3 omega:8 --json",
    "net path illiac:16 0 7",
    "net reach pm2i:8 0",
    "net permute omega:8 '(0 6 4 7 3)(1 5)'",
    "net permute benes:8 reverse --json",
    "net permute omega:8 reverse --json",
    "net permute mesh:3x3 shift+4",
    "net permute clos:2,3,2 shift+1 --json",
    "net permute pm2i:8 shuffle --recirculate",
    "net path file:links.txt 0 2 --fail 0-1 --routes routes.txt",
    "net info file:links.json slimfly:2",
    "net draw 'line:2 of file:anynet.txt' -o out.svg",
    "net apply cube:8 --shift 1 --modulo 4",
    "net count omega:4",
    "net banks --banks 5 --skew 2,1 --matrix 4x4",
    "net latency --bandwidth 10Mb/s --length 1000B --distance 100m",
    "net merge 1.json 2.json --csv out.csv",
    "net embed ring:8 hypercube:8",
    "net draw omega:8 '1->5,5->4' -o out.svg",
    "net quiz omega --seed 1",
    "net sim mesh:3x3 --traffic uniform --load 0.1 --warmup 20 --cycles 100 --jobs 1 --csv out.csv",
    "net sim token-ring:3 --load 0.2 --warmup 0 --cycles 30 --jobs 1 --packets out.csv",
    "net sim torus:5x5 --fail 0-1 --load 0.1 --warmup 0 --cycles 9 --jobs 1 --links out.csv",
    "net sim omega:4 --switching drop --load 1 --cycles 9 --jobs 1 --histogram out.svg",
    "net collective dragonfly:1,2,1 allgather --algorithm llf --flits 1,2 --plot out.svg",
    "net collective dragonfly:1,2,1 broadcast --algorithm glf --flits 2",
};

static void write_inputs(void)
{
    test_write(
        "p.asm",
        "INCLUDE \"reduce.inc\"\nINCLUDE \"k.inc\"\nPES 4\nA: BLK 1\n名: FILL PE\nM: SHARED 4\n"
        "LDA A\nROUTE $A, \"shuffle\"\nREDUCE ADRN\nSTV M, 1\nGET\nSTA A\nPRINT \"sum\", $A\n");
    test_write("k.inc", "K EQU 1\n");
    test_write("wrong.asm", "ADNR X\nL: NOP\nL: LDA (\n");
    test_write("a.csv", "a;b\n1,5;2\n3;4\n");
    test_write("links.txt", "from,to\n0,1\n1,2\n2,3\n3,0\n1,3\n");
    test_write("routes.txt", "3 2 1\n");
    test_write("links.json", "{\"nodes\": [{\"id\": \"a\"}, {\"id\": \"b\"}], "
                             "\"links\": [{\"source\": \"a\", \"target\": \"b\"}]}");
    test_write("anynet.txt", "router 0 node 0 router 1\nrouter 1 node 1\n");
    test_write("m.json", "{\"pes\": 4}");
    test_write("script",
               "break 12\ncontinue\nback 3\nwatch A\nset RGA pe 1 = 2\ncontinue\nwhy A pe 0\n");
    test_write("lab.json", "{\"reference\": \"p.asm\", \"inputs\": {\"A\": {\"file\": \"a.csv\"}}, "
                           "\"outputs\": [\"A\"]}");
    test_write("r.csv", "id,name\n51,Ann\n52,Bo\n53,Cy\n");
    test_shell(
        "mkdir -p class && cp p.asm class/ann_51_901_p.txt && cp k.inc class/ann_51_902_K-1.inc && "
        "{ echo '```'; cat wrong.asm; } > class/bo.asm");
    assert_int_equal(test_illiac("asm p.asm")->status, 0);
    for (int shard = 1; shard <= 2; shard++)
        assert_int_equal(
            test_illiac("net sim ring:4 --load 0.1,0.2 --cycles 100 --shard %d/2 --json >%d.json",
                        shard, shard)
                ->status,
            0);
}

static const char make_old_files[] =
    "for ending in csv npy img svg; do echo old >out.$ending; done";

/* Returns false once the command makes fewer allocations than that. */
static bool survives(const char *command, long allocation, int usual_status, const char *usual)
{
    const struct test_result *result = test_shell(
        "%s; FAIL_ALLOCATION=%ld \"$ILLIAC_FAILING\" %s; status=$?\n"
        "for file in out.*; do grep -qx old $file || cmp -s $file good.$file || exit 99; done\n"
        "ls -A | grep -q tmp && exit 98; exit $status",
        make_old_files, allocation, command);
    const bool refused =
        result->status == 2 && (strstr(result->err, "memory") || strstr(result->out, "memory"));
    const bool unharmed = result->status == usual_status && strcmp(result->out, usual) == 0;
    if (!refused && !unharmed)
        fail_msg("%s, allocation %ld: exit %d\n%s", command, allocation, result->status,
                 result->err);
    return strstr(result->err, "(an allocation failed)") != NULL;
}

/* A sample by default; EVERY_ALLOCATION=1 tries them all. */
static void failing_allocations_are_refused_or_harmless(void **state)
{
    (void)state;
    const bool samples = !getenv("EVERY_ALLOCATION");
    write_inputs();
    for (size_t i = 0; i < I4_COUNT(commands); i++) {
        const struct test_result *result =
            test_shell("%s; \"$ILLIAC\" %s; status=$?; for file in out.*; do cp $file good.$file; "
                       "done; exit $status",
                       make_old_files, commands[i]);
        const int status = result->status;
        if (status == 2)
            fail_msg("%s: %s", commands[i], result->err);
        char *usual = strdup(result->out);
        long allocation = 1;
        while (survives(commands[i], allocation, status, usual))
            allocation += samples ? 1 + allocation / 4 : 1;
        free(usual);
        assert_true(allocation > 1);
    }
}

static void failing_writes_leave_files_whole(void **state)
{
    (void)state;
    for (size_t i = 0; i < I4_COUNT(commands); i++) {
        const struct test_result *result = test_illiac("%s >/dev/full", commands[i]);
        if (!strstr(commands[i], "draw") &&
            (result->status != 2 || !strstr(result->err, "cannot write")))
            fail_msg("%s to a full device: exit %d\n%s", commands[i], result->status, result->err);
        if (!strstr(commands[i], "out."))
            continue;
        result = test_shell("%s; (ulimit -f 0; \"$ILLIAC\" %s 2>&1; echo \"exit $?\") | cat; cat "
                            "out.*; ls -A | grep tmp",
                            make_old_files, commands[i]);
        assert_contains(result->out, "cannot write out.");
        assert_contains(result->out, "exit 2\nold\nold\nold\nold\n");
        assert_int_equal(result->status, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failing_allocations_are_refused_or_harmless),
        cmocka_unit_test(failing_writes_leave_files_whole),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
