/* A micro-op as text, such as "v12 = FADD v9, v11". */
#include <inttypes.h>

#include "engine/jit/target.h"

static void print_argument(const struct i4_builder *b, i4_ref ref)
{
    const struct i4_uop *uop = &b->uops[ref];
    const uint64_t *lanes = i4_uop_const_lanes(b, ref);
    if (uop->code == I4_U_PINNED) {
        i4_text_add(b->listing, uop->imm == I4_WORKER ? "worker" : "base");
    } else if (uop->code == I4_U_CONST) {
        i4_text_printf(b->listing, uop->imm == (int32_t)uop->imm ? "%" PRId64 : "%#" PRIx64,
                       uop->imm);
    } else if (lanes) {
        const bool is_uniform =
            memcmp(lanes, lanes + 1, (b->target->lanes - 1) * sizeof *lanes) == 0;
        for (unsigned lane = 0; lane < (is_uniform ? 1 : b->target->lanes); lane++)
            i4_text_printf(b->listing, "%c%#" PRIx64, lane ? ' ' : '{', lanes[lane]);
        i4_text_add(b->listing, "}");
    } else {
        i4_text_printf(b->listing, "%c%" PRIu32, "?wvk"[i4_uop_infos[uop->code].result], ref);
    }
}

void i4_uop_print(const struct i4_builder *b, i4_ref ref)
{
    static const char *const conditions[] = {"=", "≠", "<", "≥", ">", "≤", "below", "not below"};
    const struct i4_uop *uop = &b->uops[ref];
    const struct i4_uop_info *info = &i4_uop_infos[uop->code];
    i4_text_add(b->listing, "    ");
    if (info->result) {
        print_argument(b, ref);
        i4_text_add(b->listing, " = ");
    }
    i4_text_add(b->listing, info->name);
    for (size_t i = 0; i < I4_UOP_ARGS && info->args[i] && uop->args[i]; i++) {
        i4_text_add(b->listing, i ? ", " : " ");
        print_argument(b, uop->args[i]);
    }
    if (uop->code == I4_U_BRANCH || uop->code == I4_U_EXIT || uop->code == I4_U_SELECT)
        i4_text_printf(b->listing, " if %s", conditions[uop->detail]);
    if (uop->imm && uop->code != I4_U_CALL)
        i4_text_printf(b->listing, " [%" PRId64 "]", uop->imm);
    i4_text_add(b->listing, "\n");
}
