/* The arithmetic of expressions. Every overflow and truncation is reported. */
#include <inttypes.h>

#include "asm/numbers.h"

static struct value refuse(struct assembler *as, struct site site, const char *cause)
{
    i4_asm_error(as, site, "%s", cause);
    return bad_value();
}

static bool is_numeric(struct assembler *as, struct site site, const struct value *value)
{
    static const char *const causes[] = {
        [VALUE_REGISTER] = "a register has no value while the program is assembled",
        [VALUE_TEXT] = "text is not a number",
        [VALUE_CONDITION] = "a mode bit is not a number; join two with .AND. or .OR.",
        [VALUE_FUNCTION] = "a function needs an argument in brackets",
        [VALUE_NAME] = "nrows, ncols and extent take a name alone",
    };
    if (value->kind == VALUE_INTEGER || value->kind == VALUE_FLOAT)
        return true;
    const char *hint = "";
    if (value->kind == VALUE_REGISTER && value->register_kind == I4_OPERAND_PE)
        hint = "; in FILL the PE's number is PE";
    else if (value->kind == VALUE_REGISTER && value->register_kind == I4_OPERAND_REGISTER)
        hint = "; *X indexes by RGX, and a test such as IAG sets the bit for WHERE I";
    if (value->kind != VALUE_BAD)
        i4_asm_error(as, site, "%s%s", causes[value->kind], hint);
    return false;
}

bool i4_asm_number(struct assembler *as, struct site site, const struct value *value)
{
    if (!is_numeric(as, site, value))
        return false;
    if (value->indexed)
        i4_asm_error(as, site,
                     "an ACAR's index has no value while the program is assembled; X(0) adds it to "
                     "an address");
    else if (value->prefix && value->prefix != '=')
        i4_asm_error(as, site, "'%c' belongs before a memory operand, not a number", value->prefix);
    else
        return true;
    return false;
}

bool i4_asm_whole(struct assembler *as, struct site site, struct value *value)
{
    if (!is_numeric(as, site, value))
        return false;
    if (value->kind == VALUE_INTEGER)
        return true;
    if (!is_whole_real(value->real)) {
        char text[I4_NUMBER_SIZE];
        i4_asm_error(as, site, "a 64-bit integer is needed here, not %s",
                     i4_float_format(value->real, text));
        return false;
    }
    value->integer = (int64_t)value->real;
    value->kind = VALUE_INTEGER;
    return true;
}

bool i4_asm_within(struct assembler *as, struct site site, struct value *value, int64_t min,
                   int64_t max, const char *what)
{
    if (!i4_asm_whole(as, site, value))
        return false;
    if (value->integer >= min && value->integer <= max)
        return true;
    i4_asm_error(as, site, "%s must be from %" PRId64 " to %" PRId64 ", not %" PRId64, what, min,
                 max, value->integer);
    return false;
}

static struct value finite_float(struct assembler *as, struct site site, double real)
{
    if (isfinite(real))
        return float_value(real);
    return refuse(as, site, isnan(real) ? "the result is not a number" : "the result overflows");
}

static struct value float_binary(struct assembler *as, struct site site, enum term_kind kind,
                                 double a, double b)
{
    if (kind <= TERM_MOD)
        return finite_float(as, site, real_result(kind, a, b));
    if (kind >= TERM_EQUAL)
        return integer_value(holds(kind, (a > b) - (a < b)));
    return refuse(as, site, "this operator works on the bits of integers, not on floats");
}

/* A shift may reach the top bit, as a hex number may, but no further. */
static struct value shift(struct assembler *as, struct site site, enum term_kind kind,
                          const struct value *value, struct value count)
{
    if (!i4_asm_within(as, site, &count, 0, 63, "a shift"))
        return bad_value();
    const int64_t a = value->integer;
    const int64_t b = count.integer;
    const bool has_sign = a < 0 && !value->is_bits;
    const uint64_t shifted = kind == TERM_SHIFT_LEFT ? (uint64_t)a << b
                             : has_sign              ? (uint64_t)(a >> b)
                                                     : (uint64_t)a >> b;
    if (kind == TERM_SHIFT_LEFT &&
        (has_sign ? (int64_t)shifted >> b != a : shifted >> b != (uint64_t)a))
        return refuse(as, site, "the result overflows 64 bits");
    return (struct value){.kind = VALUE_INTEGER, .integer = (int64_t)shifted, .is_bits = !has_sign};
}

static struct value integer_binary(struct assembler *as, struct site site, enum term_kind kind,
                                   enum wanted wanted, const struct value *left,
                                   const struct value *right)
{
    const int64_t a = left->integer;
    const int64_t b = right->integer;
    const bool is_bits =
        kind >= TERM_AND && ((left->is_bits && a < 0) || (right->is_bits && b < 0));
    int64_t result = 0;
    if (kind >= TERM_EQUAL)
        return integer_value(holds(kind, (a > b) - (a < b)));
    if (kind == TERM_SHIFT_LEFT || kind == TERM_SHIFT_RIGHT)
        return shift(as, site, kind, left, *right);
    if (exact_result(kind, a, b, &result))
        return (struct value){.kind = VALUE_INTEGER, .integer = result, .is_bits = is_bits};
    if (wanted == WANT_FLOAT)
        return float_binary(as, site, kind, (double)a, (double)b);
    if (kind != TERM_DIVIDE || b == -1)
        return refuse(as, site, "the result overflows 64 bits");
    i4_asm_error(as, site,
                 "%" PRId64 "/%" PRId64 " is not a whole number; write %" PRId64 ".0/%" PRId64
                 " for a float, or %" PRId64 " div %" PRId64 " to truncate",
                 a, b, a, b, a, b);
    return bad_value();
}

/* An index written last belongs to the whole operand, as in X-1(0); any other can only be added. */
static bool carry_index(struct assembler *as, struct site site, enum term_kind kind,
                        const struct value *left, const struct value *right, struct value *result)
{
    const struct value *indexed = right->indexed ? right : left;
    const bool fits = right->indexed ? !left->indexed && (kind == TERM_ADD || !right->sealed)
                                     : !left->indexed || kind == TERM_ADD || kind == TERM_SUBTRACT;
    if (!fits) {
        i4_asm_error(as, site, "an ACAR's index can only be added, and only once");
        return false;
    }
    result->indexed = indexed->indexed;
    result->acar = indexed->acar;
    result->sealed = left->indexed || right->sealed;
    return true;
}

/* An address plus or minus a number is an address; any other mixture is a number. */
static void carry_address(enum term_kind kind, const struct value *left, const struct value *right,
                          struct value *result)
{
    const struct value *address = NULL;
    if (left->address && !right->address && (kind == TERM_ADD || kind == TERM_SUBTRACT))
        address = left;
    else if (right->address && !left->address && kind == TERM_ADD)
        address = right;
    if (address) {
        result->address = address->address;
        result->base = address->base;
        result->prefix = address->prefix;
    } else {
        result->prefix = (char)(left->prefix ? left->prefix : right->prefix);
    }
}

struct value i4_asm_binary(struct assembler *as, struct site site, enum term_kind kind,
                           enum wanted wanted, struct value left, struct value right)
{
    if (left.kind == VALUE_BAD || !is_numeric(as, site, &right) || !is_numeric(as, site, &left))
        return bad_value();
    if (kind >= TERM_DIVIDE && kind <= TERM_MOD && value_real(&right) == 0)
        return refuse(as, site, "division by zero");
    struct value result = left.kind == VALUE_INTEGER && right.kind == VALUE_INTEGER
                              ? integer_binary(as, site, kind, wanted, &left, &right)
                              : float_binary(as, site, kind, value_real(&left), value_real(&right));
    if (result.kind == VALUE_BAD || !carry_index(as, site, kind, &left, &right, &result))
        return bad_value();
    carry_address(kind, &left, &right, &result);
    return result;
}

struct value i4_asm_unary(struct assembler *as, struct site site, enum term_kind kind,
                          struct value value)
{
    if (kind == TERM_INVERT)
        return i4_asm_binary(as, site, TERM_XOR, WANT_EXACT, integer_value(-1), value);
    if (value.kind == VALUE_FLOAT)
        return i4_asm_binary(as, site, TERM_MULTIPLY, WANT_EXACT, float_value(-1), value);
    return i4_asm_binary(as, site, TERM_SUBTRACT, WANT_EXACT, integer_value(0), value);
}

struct value i4_asm_call(struct assembler *as, struct site site, enum builtin function,
                         struct value argument)
{
    if (!i4_asm_number(as, site, &argument))
        return bad_value();
    const double real = value_real(&argument);
    if (function == BUILTIN_ABS)
        return signbit(real) ? i4_asm_unary(as, site, TERM_NEGATE, argument) : argument;
    if (function != BUILTIN_FLOOR)
        return finite_float(as, site, real_function(function, real));
    if (argument.kind == VALUE_FLOAT)
        argument.real = floor(real);
    return i4_asm_whole(as, site, &argument) ? argument : bad_value();
}
