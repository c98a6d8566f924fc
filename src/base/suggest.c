#include "base/suggest.h"

#include <stdbool.h>
#include <string.h>

#include "base/ascii.h"
#include "base/number.h"

enum { LONGEST = 40 };

static bool same(char a, char b)
{
    return i4_to_lower((unsigned char)a) == i4_to_lower((unsigned char)b);
}

/* An edit costs 2. Two swapped neighbours cost 1, being the most likely typo. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = 2 * (i + j);
                continue;
            }
            const size_t gap = I4_MIN(cost[i - 1][j], cost[i][j - 1]) + 2;
            const size_t change = cost[i - 1][j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 2);
            cost[i][j] = I4_MIN(gap, change);
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                cost[i][j] = I4_MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void i4_suggestion_consider(struct i4_suggestion *suggestion, const char *candidate)
{
    const size_t typed_length = strlen(suggestion->typed);
    const size_t length = strlen(candidate);
    if (typed_length > LONGEST || length > LONGEST || length > typed_length + 2 ||
        typed_length > length + 2)
        return;
    const size_t found = distance(suggestion->typed, typed_length, candidate, length);
    const size_t allowed = typed_length < 2 ? 0 : typed_length < 5 ? 2 : 4;
    if (found <= allowed && (!suggestion->best || found < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = found;
    }
}
