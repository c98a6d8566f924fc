/* The manual tells the truth: its reference pages are current, and its commands print what it
 * shows.
 *
 * A ```console block holds commands after "$ ", each followed by its output, in which a line "…"
 * stands for any lines. A command must succeed, unless it ends in "# exit status N". A block whose
 * opening has title="NAME" is a file that the reader makes. */
#include <glob.h>
#include <stdlib.h>

#include "support/test.h"

static const char *next_line(const char *text)
{
    return text + strcspn(text, "\n") + (strchr(text, '\n') != NULL);
}

static bool begins(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool matches(const char *shown, const char *shown_end, const char *printed)
{
    if (shown == shown_end)
        return !*printed;
    if (begins(shown, "…\n"))
        return matches(next_line(shown), shown_end, printed) ||
               (*printed && matches(shown, shown_end, next_line(printed)));
    return strncmp(shown, printed, (size_t)(next_line(shown) - shown)) == 0 &&
           matches(next_line(shown), shown_end, next_line(printed));
}

static int expected_status(const char *command, const char *end)
{
    static const char note[] = "# exit status ";
    const char *found = strstr(command, note);
    return found && found < end ? (int)strtol(found + strlen(note), NULL, 10) : 0;
}

/* Returns the end of the output that is shown. */
static const char *run_command(const char *page, const char *line)
{
    const char *shown = next_line(line);
    while (shown[-2] == '\\')
        shown = next_line(shown);
    const char *end = shown;
    while (*end && !begins(end, "$ ") && !begins(end, "```"))
        end = next_line(end);
    const struct test_result *result = test_shell(
        "exec 2>&1; PATH=$(dirname \"$ILLIAC\"):$PATH; %.*s", (int)(shown - line - 2), line + 2);
    if (!matches(shown, end, result->out))
        fail_msg("%s: %.*sprints:\n%s", page, (int)(shown - line), line, result->out);
    if (result->status != expected_status(line, shown))
        fail_msg("%s: %.*sexits with %d", page, (int)(shown - line), line, result->status);
    return end;
}

static void make_file(const char *title, const char *start, const char *end)
{
    char *name = strndup(title, strcspn(title, "\""));
    char *text = strndup(start, (size_t)(end - start));
    test_write(name, text);
    free(name);
    free(text);
}

static size_t follow_page(const char *page)
{
    size_t commands = 0;
    test_shell("rm -rf ./*; cp -r \"$ILLIAC_ROOT/programs\" .");
    for (const char *line = test_read(page); *line; line = next_line(line)) {
        if (!begins(line, "```"))
            continue;
        const char *end = strstr(line, "\n```");
        const char *title = strstr(line, "title=\"");
        require(end);
        if (title && title < next_line(line))
            make_file(title + strlen("title=\""), next_line(line), end + 1);
        for (const char *at = next_line(line); begins(line, "```console") && begins(at, "$ ");
             commands++)
            at = run_command(page, at);
        line = end + 1;
    }
    return commands;
}

static void commands_print_what_the_manual_shows(void **state)
{
    (void)state;
    glob_t pages;
    size_t commands = 0;
    require(glob(test_source_path("README.md"), 0, NULL, &pages) == 0);
    require(glob(test_source_path("docs/*.md"), GLOB_APPEND, NULL, &pages) == 0);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        commands += follow_page(pages.gl_pathv[i]);
    globfree(&pages);
    assert_true(commands > 20);
}

static void reference_pages_are_current(void **state)
{
    (void)state;
    const struct test_result *result =
        test_shell("for page in commands instructions; do \"$ILLIAC_MANUAL\" $page | diff - "
                   "\"$ILLIAC_ROOT/docs/$page.md\"; done");
    if (*result->out)
        fail_msg("run ninja -C build update-docs:\n%s", result->out);
}

static void links_lead_somewhere_and_every_page_is_listed(void **state)
{
    (void)state;
    assert_string_equal(
        test_shell("cd \"$ILLIAC_ROOT\"; for page in *.md docs/*.md programs/README.md; do\n"
                   "  grep -o '](\\([^)#:]*\\)[)#]' $page | sed 's/^](//; s/.$//' | while read -r "
                   "link; do\n"
                   "    [ -e \"$(dirname $page)/$link\" ] || echo \"$page: $link\"; done; done\n"
                   "for page in docs/*.md; do grep -q \"($page)\" README.md || echo $page; done")
            ->out,
        "");
}

static void links_to_sections_name_a_heading(void **state)
{
    (void)state;
    assert_string_equal(
        test_shell("cd \"$ILLIAC_ROOT\"; for page in *.md docs/*.md programs/README.md; do\n"
                   "  grep -o ']([^):]*#[-a-z0-9]*)' $page | tr -d ']()' |\n"
                   "  while IFS='#' read -r file section; do\n"
                   "    [ -n \"$file\" ] && file=$(dirname $page)/$file || file=$page\n"
                   "    sed -n 's/^#\\+ //p' $file | tr 'A-Z ' a-z- | tr -cd -- '-a-z0-9\\n' |\n"
                   "      grep -qx -- \"$section\" || echo \"$file#$section in $page\"\n"
                   "  done; done")
            ->out,
        "");
}

static void completion_and_syntax_files_know_the_tables(void **state)
{
    (void)state;
    assert_string_equal(
        test_shell("\"$ILLIAC_MANUAL\" bash >completion; bash -c '. ./completion\n"
                   "try() { COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); _illiac; echo "
                   "\"${COMPREPLY[*]}\"; }\n"
                   "try illiac ru; try illiac net pe; try illiac run a --max-s; try illiac run a'")
            ->out,
        "run\npermute\n--max-steps\n\n");
    assert_contains(test_shell("\"$ILLIAC_MANUAL\" zsh")->out, "_illiac_net_sim() {");
    assert_contains(test_shell("\"$ILLIAC_MANUAL\" vim")->out, " ADRN SBRN ");
    assert_contains(test_json(test_shell("\"$ILLIAC_MANUAL\" vscode"), "patterns.5.match"),
                    "|ADRN|SBRN|");
    assert_contains(test_shell("\"$ILLIAC_MANUAL\" man")->out, ".B\n\\&\\-\\-max\\-steps K\n");
    assert_int_equal(test_shell("\"$ILLIAC_MANUAL\" nonsense")->status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_print_what_the_manual_shows),
        cmocka_unit_test(reference_pages_are_current),
        cmocka_unit_test(links_lead_somewhere_and_every_page_is_listed),
        cmocka_unit_test(links_to_sections_name_a_heading),
        cmocka_unit_test(completion_and_syntax_files_know_the_tables),
    };
    return cmocka_run_group_tests(tests, test_enter_scratch, test_leave_scratch);
}
