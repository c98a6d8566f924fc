#include "net/multistage/control.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/unicode.h"
#include "net/multistage/items.h"

static size_t signals_before(unsigned stage)
{
    return (size_t)stage * (stage + 1) / 2;
}

static size_t clear_word(const struct i4_multistage *net, enum i4_signals_kind kind,
                         struct i4_signals *control)
{
    const size_t length = kind == I4_SIGNALS_STAGE ? net->columns : signals_before(net->bits);
    *control = (struct i4_signals){.kind = kind};
    memset(control->word, '0', length);
    return length;
}

size_t i4_signals_place(const struct i4_multistage *net, enum i4_signals_kind kind, unsigned column,
                        uint32_t row)
{
    if (kind == I4_SIGNALS_STAGE)
        return net->columns - 1 - i4_multistage_stage(net, column);
    /* The signal is the length in bits of what the switch's two lines share below bit `column`. */
    const uint32_t low = row & ((1U << column) - 1);
    return signals_before(column) + i4_log2_ceil((uint64_t)low + 1);
}

static bool check_kind(const struct i4_multistage *net, enum i4_signals_kind kind,
                       struct i4_error *error)
{
    if (kind == I4_SIGNALS_PARTIAL && net->kind != I4_MULTISTAGE_CUBE)
        return i4_fail(error, "partial stage control is STARAN's: use cube:%" PRIu32, net->size);
    if (net->kind == I4_MULTISTAGE_ADM)
        return i4_fail(error, "the cells of adm have three ways out, so one bit cannot set them");
    return true;
}

bool i4_signals_parse(const struct i4_multistage *net, enum i4_signals_kind kind, const char *text,
                      struct i4_signals *control, struct i4_error *error)
{
    if (!check_kind(net, kind, error))
        return false;
    const size_t wanted = clear_word(net, kind, control);
    const size_t length = strlen(text);
    size_t count = 0;
    for (size_t at = strncmp(text, "0b", 2) == 0 ? 2 : 0; at < length;) {
        const int32_t character = i4_char_fold(i4_utf8_next(text, length, &at));
        if (character == I4_CHAR_DROPPED ||
            (character > 0 && character < 128 && strchr(" ,;_", character)))
            continue;
        if (character != '0' && character != '1')
            return i4_fail(error, "a control word has only 0s and 1s, not '%s'", text);
        if (count++ < wanted)
            control->word[count - 1] = (char)character;
    }
    if (count != wanted)
        return i4_fail(error, "%s:%" PRIu32 " takes %zu signal%s (%s), not %zu",
                       i4_multistage_name(net->kind), net->size, wanted, i4_plural(wanted),
                       kind == I4_SIGNALS_STAGE ? "one a stage" : "i + 1 for stage i", count);
    return true;
}

static bool check_group(const struct i4_multistage *net, uint64_t size, struct i4_error *error)
{
    if (size < 2 || size > net->size || (size & (size - 1)))
        return i4_fail(error,
                       "a group's size is a power of two from 2 to %" PRIu32 ", not %" PRIu64,
                       net->size, size);
    return true;
}

static bool flips_bits(const struct i4_multistage *net)
{
    return net->kind == I4_MULTISTAGE_CUBE || net->kind == I4_MULTISTAGE_OMEGA;
}

bool i4_signals_for_exchange(const struct i4_multistage *net, const char *sizes,
                             struct i4_signals *control, struct i4_error *error)
{
    if (!flips_bits(net))
        return i4_fail(error, "exchanges are worked out for cube and omega");
    const size_t length = clear_word(net, I4_SIGNALS_STAGE, control);
    struct i4_items items;
    bool good = i4_items_open(&items, sizes, "sizes of groups, such as 4,8", error);
    for (const char *item; good && (item = i4_items_next(&items));) {
        uint64_t size;
        good = i4_count_parse(item, 0, UINT64_MAX, &size, error) && check_group(net, size, error);
        for (unsigned bit = 0; good && bit < i4_log2_ceil(size); bit++)
            control->word[length - 1 - bit] ^= '0' ^ '1';
    }
    i4_items_close(&items);
    return good;
}

bool i4_signals_for_shift(const struct i4_multistage *net, uint64_t distance, uint64_t modulus,
                          struct i4_signals *control, struct i4_error *error)
{
    if (!check_kind(net, I4_SIGNALS_PARTIAL, error) || !check_group(net, modulus, error))
        return false;
    if (distance >= modulus || (distance & (distance - 1)))
        return i4_fail(error,
                       "partial stage control shifts by 0 or a power of two below the modulus "
                       "%" PRIu64 ", not by %" PRIu64,
                       modulus, distance);
    clear_word(net, I4_SIGNALS_PARTIAL, control);
    /* Adding 2^j carries into bit i just when the sum's bits j to i − 1 have come out 0. */
    const unsigned first = i4_log2_ceil(distance);
    for (unsigned stage = first; distance && stage < i4_log2_ceil(modulus); stage++)
        memset(control->word + signals_before(stage), '1', first + 1);
    return true;
}

bool i4_signals_for_pairs(const struct i4_multistage *net, enum i4_signals_kind kind,
                          const struct i4_stage_pairs *pairs, struct i4_signals *control)
{
    if (kind == I4_SIGNALS_STAGE ? !flips_bits(net) : net->kind != I4_MULTISTAGE_CUBE)
        return false;
    clear_word(net, kind, control);
    bool known[I4_SIGNALS_MAX] = {false};
    for (size_t i = 0; i < pairs->count; i++) {
        const uint32_t flips = pairs->sources[i] ^ pairs->destinations[i];
        for (unsigned column = 0; column < net->columns; column++) {
            /* On the cube, a word's row has the low bits of its destination. */
            const size_t signal = i4_signals_place(net, kind, column, pairs->destinations[i]);
            const char value = flips >> i4_multistage_stage(net, column) & 1 ? '1' : '0';
            if (known[signal] && control->word[signal] != value)
                return false;
            known[signal] = true;
            control->word[signal] = value;
        }
    }
    return true;
}

void i4_signals_states(const struct i4_multistage *net, const struct i4_signals *control,
                       uint8_t *states)
{
    for (unsigned column = 0; column < net->columns; column++)
        for (uint32_t row = 0; row < net->rows; row++)
            *states++ = control->word[i4_signals_place(net, control->kind, column, row)] == '1'
                            ? I4_SWITCH_CROSS
                            : I4_SWITCH_STRAIGHT;
}
