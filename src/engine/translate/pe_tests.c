/* Tests of a PE's own number. Programs make most of their masks this way:
 *
 *     LDA  $PE        RGA = PE
 *     SHAR 3          RGA = (PE & ~7) >> 3
 *     AND  =1         RGA = (PE & 8) >> 3
 *     ILZ             I = the PEs whose numbers match 0xxx
 *
 * Such a test becomes a MASK op, which finds a tile's 64 bits at once. The arithmetic before it is
 * then often dead. */
#include "engine/translate/translation.h"
#include "machine/arithmetic.h"

static uint64_t rotate_right(uint64_t word, unsigned count)
{
    return word >> count % 64 | word << (64 - count % 64) % 64;
}

static bool is_constant(struct i4_op_input input)
{
    return input.access == I4_FROM_SCALAR && !input.x.producer;
}

void i4_pe_bits_follow(struct i4_pe_bits *bits, unsigned code, struct i4_op_input input)
{
    const uint64_t word = input.x.constant;
    if (is_constant(input) && code == I4_OP_AND) {
        bits->kept &= word;
    } else if (is_constant(input) && (code == I4_OP_SHAL || code == I4_OP_SHAR)) {
        bits->kept = i4_pe_compute((enum i4_opcode)code, bits->kept, word);
        bits->rotation += (unsigned)(code == I4_OP_SHAL ? word : 0 - word);
    } else {
        bits->kept = 0;
    }
}

bool i4_translate_pe_test(struct i4_translation *t, unsigned code, struct i4_op_input input,
                          enum i4_bit bit)
{
    const bool tests_sign = code == I4_OP_INL && input.x.constant == 0;
    const uint64_t care = t->pe_bits.kept & (tests_sign ? I4_SIGN_BIT : UINT64_MAX);
    const uint64_t wanted = tests_sign ? I4_SIGN_BIT : input.x.constant;
    if (!care || !is_constant(input) || (!tests_sign && code != I4_OP_IEQ) || (wanted & ~care))
        return false;
    const struct i4_address_mask mask = {(uint32_t)rotate_right(care, t->pe_bits.rotation),
                                         (uint32_t)rotate_right(wanted, t->pe_bits.rotation),
                                         false};
    i4_emit_match(t, mask, bit);
    return true;
}
