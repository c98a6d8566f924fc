/* Statements as the parser records them. Nothing here knows what a mnemonic means. */
#ifndef I4_ASM_SYNTAX_H
#define I4_ASM_SYNTAX_H

#include "isa/program.h"

/* Byte offsets into the folded text of a line. */
struct span {
    uint32_t start;
    uint32_t end;
};

enum directive {
    NO_DIRECTIVE,
#define DIRECTIVE(name, syntax, meaning) DIRECTIVE_##name,
#include "asm/directives.def"
};

static inline bool is_shared(enum directive directive)
{
    return directive == DIRECTIVE_SHARED || directive == DIRECTIVE_ISHARED;
}

enum builtin {
    NO_BUILTIN,
#define BUILTIN(id, name, syntax, meaning) BUILTIN_##id,
#include "asm/builtins.def"
};

/* There is one for each distinct word, whatever its case, and it holds all that the word means. */
struct name {
    const char *key;
    const char *spelling; /* the first one seen */
    struct symbol *symbol;
    const struct macro *macro;
    enum directive directive;
    enum builtin builtin;
    uint8_t opcode; /* 0 if it is not a mnemonic */
    int8_t bit;     /* -1 if it is not a mode bit */
    bool is_reserved;
    bool is_ask_alias;
    bool is_label;     /* the parser has seen it as one */
    bool is_mentioned; /* in some expression */
    bool lacks_colon;  /* it stands where a label would, which has been reported */
    bool was_builtin;  /* a REPEAT, IF or PES has used its built-in meaning */
};

/* A name as it stands in one place. */
struct word {
    struct name *name;
    struct span span;
};

enum term_kind {
    TERM_INTEGER,
    TERM_BITS, /* written in hex, octal or binary */
    TERM_FLOAT,
    TERM_HUGE,      /* a decimal integer beyond 64 bits, held as a float */
    TERM_TWO_TO_63, /* the same, but an integer once it is negated */
    TERM_NAME,
    TERM_TEXT,
    TERM_REGISTER,
    TERM_VALUE, /* a part of a FILL that is the same in every PE */
    TERM_PE,    /* and PE there; its `value` is 0 */
    /* These take one value. */
    TERM_NEGATE,
    TERM_INVERT,
    TERM_GROUP,
    TERM_ROW,
    TERM_LITERAL,
    TERM_BY_RGX,
    TERM_BY_RGS,
    /* These take two. */
    TERM_APPLY, /* sin(x), or X(n) */
    TERM_BOTH_BITS,
    TERM_EITHER_BIT,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_DIV,
    TERM_MOD,
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT,
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_EQUAL,
    TERM_UNEQUAL,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_GREATER,
    TERM_AT_LEAST,
};

struct term {
    enum term_kind kind;
    struct span span; /* of the whole expression that ends with this term */
    union {
        int64_t integer;
        double real;
        struct name *name;
        const char *text;
        const struct value *value;
        struct {
            uint8_t kind; /* an enum i4_operand_kind; INTEGER for $In */
            uint8_t number;
        } reg;
    };
};

/* In postfix order, so that no length of expression can exhaust the stack. */
struct expression {
    const struct term *terms;
    uint32_t count;
};

/* What few statements have. The others share one that is empty. */
struct extras {
    struct span comment; /* set only if it may be a statement of the ASK dialect */
    const struct syntax_error *syntax_error; /* set if it does not parse */
    struct statement *middle;                /* once found: a block's next ELSE, and its end */
    struct statement *closer;
};

struct statement {
    const struct file *file;
    const char *text; /* the folded line */
    uint32_t line;
    uint32_t operand_count; /* an (n) on the mnemonic is the first */
    bool has_unit;
    bool has_leading_comma;
    const struct expression *operands;
    struct word label;
    struct word mnemonic;
    struct extras *extras;
};

struct syntax_error {
    const char *message;
    struct span span;
    const struct name *second_word; /* the one after the mnemonic, for a hint */
};

struct file {
    uint32_t number;
    const char *identity; /* the real path, by which a second INCLUDE finds it */
    bool is_ask;
    bool is_standard;
    struct i4_source source;
    struct statement *statements;
    size_t count;
    size_t capacity;
    struct file *previous;
};

static inline struct span expression_span(const struct expression *expression)
{
    return expression->terms[expression->count - 1].span;
}

/* The name, if that is all there is to it. */
static inline struct name *expression_name(const struct expression *expression)
{
    return expression->count == 1 && expression->terms->kind == TERM_NAME ? expression->terms->name
                                                                          : NULL;
}

#endif
