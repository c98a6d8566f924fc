/* Each line of the membership file names a group: "0::/a/b" in version 2, "4:memory:/a/b" in
 * version 1. A limit on /a/b, on /a or on / binds the process, so the smallest of them counts. */
#include "host/cgroup.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 1024 };

/* The number at `index` in the file's first line. Infinite for "max", -1 or a missing file. */
static double read_number(const char *folder, const char *name, int index)
{
    char text[3 * LINE_SIZE];
    snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "r");
    if (!file)
        return INFINITY;
    char *next = fgets(text, sizeof text, file);
    fclose(file);
    long long value = 0;
    for (int i = 0; next && i <= index; i++)
        value = strtoll(next, &next, 10);
    return value > 0 ? (double)value : INFINITY;
}

/* fmin ignores the NaN of an infinite quota over an infinite period. */
static void apply_folder(struct i4_cgroup_limits *limits, const char *folder)
{
    limits->bytes = fmin(limits->bytes, read_number(folder, "memory.max", 0));
    limits->bytes = fmin(limits->bytes, read_number(folder, "memory.limit_in_bytes", 0));
    limits->cores =
        fmin(limits->cores, read_number(folder, "cpu.max", 0) / read_number(folder, "cpu.max", 1));
    limits->cores = fmin(limits->cores, read_number(folder, "cpu.cfs_quota_us", 0) /
                                            read_number(folder, "cpu.cfs_period_us", 0));
}

static void apply_line(struct i4_cgroup_limits *limits, const char *mount, char *line)
{
    char *controllers = strchr(line, ':');
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group)
        return;
    *group++ = '\0';
    if (*controllers && !strstr(controllers, "cpu") && !strstr(controllers, "memory"))
        return;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        char folder[2 * LINE_SIZE];
        *end = '\0';
        snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
        apply_folder(limits, folder);
    }
}

struct i4_cgroup_limits i4_cgroup_limits(const char *membership, const char *mount)
{
    struct i4_cgroup_limits limits = {INFINITY, INFINITY};
    char line[LINE_SIZE];
    FILE *file = fopen(membership, "r");
    if (!file)
        return limits;
    while (fgets(line, sizeof line, file))
        apply_line(&limits, mount, line);
    fclose(file);
    return limits;
}
