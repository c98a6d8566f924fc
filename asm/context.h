/* The state of one assembly, shared by its passes:
 *
 *     sources.c, lexer.l, parser.y   text into statements
 *     expand.c                       macros, blocks and includes into items; defines the symbols
 *     layout.c, fill.c               addresses and data
 *     encode.c, operands.c, lint.c   items into instructions
 *
 * A limit, an interrupt or a lack of memory ends the assembly by longjmp, so this structure owns
 * all that a pass allocates. */
#ifndef I4_ASM_CONTEXT_H
#define I4_ASM_CONTEXT_H

#include <setjmp.h>

#include "asm/assembler.h"
#include "asm/syntax.h"
#include "base/array.h"

/* For i4_asm_count_work. */
enum { WORK_PER_STATEMENT = 16 };

enum { MAX_BRACKETS = 256, MAX_CALLS = 64, MAX_BLOCKS = 1024, MAX_PARAMETERS = 256 };

/* A statement where it stands after expansion. */
struct item {
    const struct statement *statement;
    const struct scope *scope;   /* NULL at the top of the main file */
    const struct symbol *anchor; /* the last ordinary label */
};

enum value_kind {
    VALUE_BAD, /* an error has been reported, or a symbol is awaited */
    VALUE_INTEGER,
    VALUE_FLOAT,
    VALUE_REGISTER,
    VALUE_TEXT,
    VALUE_CONDITION,
    VALUE_FUNCTION,
    VALUE_NAME, /* the argument of nrows, ncols or extent: `base`, whose address is not needed */
};

enum address_kind { NO_ADDRESS, ROW_ADDRESS, CODE_ADDRESS, SHARED_ADDRESS };

struct value {
    union {
        int64_t integer; /* also a register's number, a packed condition or an enum builtin */
        double real;
        const char *text;
    };
    const struct symbol *base; /* the name that an address is based on */
    uint8_t kind;
    uint8_t address;
    uint8_t register_kind; /* an enum i4_operand_kind */
    char prefix;           /* '=', '*', '#' or 0 */
    uint8_t acar;
    bool indexed;
    bool sealed;  /* the index lies inside brackets, so it is no longer the last thing written */
    bool is_bits; /* a hex number, or made from one, so its top bit is not a sign */
    bool negated; /* -"1X0" */
};

/* A macro's parameter or a REPEAT's variable. */
struct binding {
    const struct name *name;
    const struct expression *argument; /* NULL if `value` is fixed */
    struct value value;
    uint64_t stamp; /* the evaluation that `value` was kept from */
};

enum scope_kind { SCOPE_MACRO, SCOPE_REPEAT, SCOPE_INCLUDE };

struct scope {
    enum scope_kind kind;
    uint32_t binding_count;
    struct binding *bindings;
    const struct scope *parent; /* where other names are looked up */
    struct item opener;         /* the call, REPEAT or INCLUDE */
};

struct macro {
    struct item definition;
    struct statement *first;
    struct statement *end;
};

enum symbol_kind {
    SYMBOL_CONSTANT,
    SYMBOL_LABEL,
    SYMBOL_DATA,    /* the name of a block */
    SYMBOL_ADDRESS, /* these two have no name, and belong to a block */
    SYMBOL_SIZE,
};

enum symbol_state { UNRESOLVED, RESOLVING, RESOLVED };

/* Something with a value, which may depend on other symbols. */
struct symbol {
    enum symbol_kind kind;
    enum symbol_state state;
    struct value value;
    struct name *name;
    struct item definition;
    struct block *block;
    const void *owner; /* the scope or label that an @name is local to */
    uint32_t number;   /* of a name among the program's symbols, from 1; or 0 */
    bool overrides;    /* given by -D, and not yet seen in the source */
    bool implicit;
};

/* The storage of one data directive. A directive without a label continues the one above it. */
struct block {
    enum directive directive;
    struct symbol address;
    struct symbol size;         /* in rows or shared words */
    struct block *previous;     /* in the same memory */
    struct block *next;         /* likewise */
    struct block *head;         /* the first of the blocks that this one continues, or itself */
    const struct name *name;    /* or NULL */
    uint64_t values;            /* its operands; for DATA and INT, those of all its lines */
    uint32_t extent;            /* after layout, its size with the blocks that continue it */
    struct i4_dimensions shape; /* of a MATRIX, once its size is resolved */
};

/* An open-addressed set of pointers. */
struct table {
    struct table_slot {
        uint64_t hash;
        void *entry;
    } * slots;
    size_t capacity;
    size_t count;
};

/* A line of DATA, INT, FILL or IFILL. */
struct data_line {
    struct item item;
    const struct block *block;
};

/* An instruction, or what failed to be one. */
struct code_line {
    struct item item;
    const struct name *mnemonic; /* NULL if the line has none */
};

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

#define APPEND(as, list, item)                                                                     \
    (I4_RESERVE((list).items, (list).capacity, (list).count + 1)                                   \
         ? (void)((list).items[(list).count++] = (item))                                           \
         : i4_asm_out_of_memory(as))

struct report;

struct assembler {
    const struct i4_asm_options *options;
    struct i4_program *program;
    struct i4_error *error;
    struct i4_arena arena;
    struct i4_text scratch;
    jmp_buf escape;

    struct file *files;  /* the last loaded */
    struct table loaded; /* the included ones, by identity */
    size_t source_bytes;
    size_t located_bytes;
    struct i4_text included; /* the file being read */
    LIST(struct term) terms;
    LIST(struct expression) operands;
    struct extras no_extras;
    struct file comment_file; /* parsed from a comment */

    struct table names;
    struct table locals;
    /* Each in the order of definition. */
    LIST(struct block *) blocks;
    LIST(struct symbol *) computed; /* constants, those of -D first, and the names of data */
    LIST(struct symbol *) exported; /* labels and the names of data, but for @names */
    LIST(const struct name *) macros;
    const struct symbol *anchor;
    LIST(struct symbol *) bare_labels; /* these go to the next instruction or data */
    struct block *last_rows;
    struct block *last_shared;

    struct i4_layers layers;
    struct item settings[DIRECTIVE_NETWORK - DIRECTIVE_PES + 1]; /* where each was given */
    bool is_sized; /* program->config has been relied on */
    bool is_expanded;

    LIST(struct code_line) instructions;
    LIST(struct data_line) data_lines;
    LIST(const char *) strings;
    struct table texts;
    LIST(struct item) open_wheres;
    struct item entry;

    LIST(struct value) stack;
    LIST(struct symbol *) awaited;
    uint64_t stamp;
    uint64_t pe_uses;
    struct formula *formula;    /* room for fill.c to work in */
    struct i4_arena fill_arena; /* emptied before each FILL */

    uint32_t max_statements;
    uint64_t work; /* since the last look for an interrupt */
    bool has_shown_progress;
    uint64_t statements;
    uint64_t expansions;
    uint64_t terms_evaluated;
    uint64_t max_terms;
    unsigned call_depth;
    unsigned block_depth;

    LIST(struct report) reports;
    struct table reported;
    size_t errors;
    bool last_was_kept; /* the last error or warning was kept */
};

/* ---- report.c ---- */

/* A part of a statement. */
struct site {
    const struct item *item;
    struct span span;
};

static inline struct site operand_site(const struct item *item, size_t operand)
{
    return (struct site){item, expression_span(&item->statement->operands[operand])};
}

static inline struct site mnemonic_site(const struct item *item)
{
    return (struct site){item, item->statement->mnemonic.span};
}

static inline struct site label_site(const struct item *item)
{
    return (struct site){item, item->statement->label.span};
}

/* The two arguments of a "%.*s" that quotes the site, as far as a message could show it. */
#define QUOTE(site)                                                                                \
    (int)I4_MIN((site).span.end - (site).span.start, 1000U),                                       \
        (site).item->statement->text + (site).span.start

/* A site is reported once, however often a REPEAT passes it. */
void i4_asm_error(struct assembler *as, struct site site, const char *format, ...) I4_PRINTF(3, 4);
void i4_asm_warn(struct assembler *as, struct site site, const char *format, ...) I4_PRINTF(3, 4);

/* Whether that place already has an error, so that a second message need not be built. */
bool i4_asm_was_reported(struct assembler *as, struct site site);

/* Adds a second place to the error or warning just given. */
void i4_asm_note(struct assembler *as, struct site site, const char *message);

_Noreturn void i4_asm_limit(struct assembler *as, struct site site, const char *format, ...)
    I4_PRINTF(3, 4);
_Noreturn void i4_asm_out_of_memory(struct assembler *as);

/* Every long loop calls this, with about the number of terms that it could have evaluated
 * meanwhile. It ends the assembly if the call has been cancelled. */
void i4_asm_count_work(struct assembler *as, uint64_t work);

/* Sorts the reports into the list. */
void i4_asm_deliver(struct assembler *as, struct i4_diagnostics *diagnostics);

/* The statement of the main file that led to this one. */
const struct statement *i4_asm_outermost(const struct item *item);

/* The item itself or, inside a standard macro, the user's call that led to it. */
const struct item *i4_asm_users_item(const struct item *item);

/* ---- names.c ---- */

/* These never return NULL. */
void *i4_asm_alloc(struct assembler *as, size_t size);
void *i4_asm_keep(struct assembler *as, size_t size); /* for the program */
const char *i4_asm_keep_text(struct assembler *as, const char *text);
char *i4_asm_copy(struct assembler *as, const void *bytes, size_t size);
const char *i4_asm_copy_scratch(struct assembler *as);
const char *i4_asm_format(struct assembler *as, const char *format, ...) I4_PRINTF(2, 3);
struct name *i4_asm_name(struct assembler *as, const char *text, size_t length);

/* The slot that holds the entry which `matches` accepts, or else an empty one for the caller to
 * fill. With no `matches`, the hash alone decides. */
void **i4_asm_table_slot(struct assembler *as, struct table *table, uint64_t hash,
                         bool (*matches)(const void *entry, const void *key), const void *key);

uint64_t i4_asm_hash(const char *bytes, size_t length);

void i4_asm_add_builtins(struct assembler *as);
const char *i4_asm_directive_syntax(enum directive directive);

/* The nearest name that `wanted` accepts, or NULL. */
const char *i4_asm_nearest(const struct assembler *as, const char *typed,
                           bool (*wanted)(const struct name *name));

/* ---- symbols.c ---- */

/* The parameter of that name, and the scope that has it; or NULL. */
struct binding *i4_asm_binding(const struct scope **scope, const struct name *name);

/* Follows parameters that stand for a bare name, moving *item to where that name was written. */
struct name *i4_asm_substitute(struct name *name, const struct item **item);

struct symbol *i4_asm_symbol_new(struct assembler *as, enum symbol_kind kind,
                                 const struct item *definition);
struct symbol *i4_asm_lookup(struct assembler *as, const struct item *item, struct name *name);

/* Defines the statement's label. Returns NULL if it cannot or need not be defined. */
struct symbol *i4_asm_define(struct assembler *as, const struct item *item, enum symbol_kind kind);

/* ---- sources.c ---- */

struct file *i4_asm_add_file(struct assembler *as, const char *name, const char *text,
                             size_t length, bool is_ask);

/* Reports why, and returns NULL, if it cannot be had. */
const struct file *i4_asm_include(struct assembler *as, struct site site, const char *name);

/* The place in the user's own text of a span of the folded text. */
struct i4_location i4_asm_locate(struct assembler *as, const struct statement *statement,
                                 struct span span);

/* ---- parse.c ---- */

/* `text` ends in a newline and two NULs, which `length` leaves out, and lasts as long as `as`. */
void i4_asm_parse(struct assembler *as, struct file *file, char *text, size_t length);

/* The statement's own extras, which may be changed. */
struct extras *i4_asm_extras(struct assembler *as, struct statement *statement);

/* Whether the comment of a statement reads as more statements of the ASK dialect. */
bool i4_asm_comment_is_code(struct assembler *as, const struct statement *statement);

/* ---- evaluate.c, arithmetic.c ---- */

enum wanted { WANT_EXACT, WANT_FLOAT, WANT_CONDITION };
enum { NO_PE = -1 };

struct value i4_asm_evaluate(struct assembler *as, const struct item *item, size_t operand,
                             enum wanted wanted);

/* The value of a symbol if it is known; otherwise it is put on as->awaited. */
struct value i4_asm_await(struct assembler *as, struct symbol *symbol, struct site site);
void i4_asm_resolve(struct assembler *as, struct symbol *symbol);

/* Evaluates without resolving: the result is BAD if as->awaited has grown. */
struct value i4_asm_attempt(struct assembler *as, const struct item *item, size_t operand,
                            enum wanted wanted);

/* For FILL, once every symbol is resolved: the value of an expression in one PE. */
struct value i4_asm_evaluate_for(struct assembler *as, const struct item *item,
                                 const struct expression *expression, enum wanted wanted,
                                 int64_t pe);

/* These report a value of the wrong kind. A BAD value has been reported already. */
bool i4_asm_number(struct assembler *as, struct site site, const struct value *value);
bool i4_asm_acar(struct assembler *as, struct site site, struct value *value);
bool i4_asm_whole(struct assembler *as, struct site site, struct value *value);
bool i4_asm_within(struct assembler *as, struct site site, struct value *value, int64_t min,
                   int64_t max, const char *what);

struct value i4_asm_binary(struct assembler *as, struct site site, enum term_kind kind,
                           enum wanted wanted, struct value left, struct value right);

struct value i4_asm_unary(struct assembler *as, struct site site, enum term_kind kind,
                          struct value value);
struct value i4_asm_call(struct assembler *as, struct site site, enum builtin function,
                         struct value argument);

static inline struct value integer_value(int64_t integer)
{
    return (struct value){.kind = VALUE_INTEGER, .integer = integer};
}

static inline struct value float_value(double real)
{
    return (struct value){.kind = VALUE_FLOAT, .real = real};
}

static inline struct value bad_value(void)
{
    return (struct value){.kind = VALUE_BAD};
}

static inline double value_real(const struct value *value)
{
    return value->kind == VALUE_FLOAT ? value->real : (double)value->integer;
}

/* ---- fill.c ---- */

/* Checks that the value suits data of that type, and gives its word. */
bool i4_asm_data_word(struct assembler *as, struct site site, struct value value, enum i4_type type,
                      uint64_t *word);

/* Evaluates a FILL or IFILL for each of the segment's words, and stops at the first error. */
void i4_asm_fill_row(struct assembler *as, const struct item *item, struct i4_segment *segment);

static inline enum wanted wanted_in(const struct i4_segment *segment)
{
    return segment->type == I4_TYPE_FLOAT ? WANT_FLOAT : WANT_EXACT;
}

/* ---- hints.c ---- */

void i4_asm_report_syntax_error(struct assembler *as, const struct item *item);
void i4_asm_report_unknown(struct assembler *as, const struct item *item);
void i4_asm_report_undefined(struct assembler *as, struct site site, const struct name *name,
                             enum wanted wanted);

/* Both may be NULL. */
const struct name *i4_asm_second_word(const struct statement *statement);
const char *i4_asm_standard_file_like(const char *name);

/* ---- expand.c, settings.c, layout.c, encode.c ---- */

void i4_asm_expand(struct assembler *as, const struct file *file);
_Noreturn void i4_asm_too_many_statements(struct assembler *as, struct site site);

/* Reports, and returns false, unless the directive parsed and has that many operands. */
bool i4_asm_takes(struct assembler *as, const struct item *item, uint32_t min, uint32_t max);

/* The text of an operand, or NULL after an error. */
const char *i4_asm_text(struct assembler *as, const struct item *item, size_t operand);

void i4_asm_set(struct assembler *as, const struct item *item, enum directive directive);
const struct i4_config *i4_asm_size(struct assembler *as);
void i4_asm_settle_machine(struct assembler *as);

void i4_asm_declare(struct assembler *as, const struct item *item, enum directive directive);
struct value i4_asm_block_address(struct assembler *as, struct block *block);
struct value i4_asm_block_size(struct assembler *as, struct block *block);

/* nrows, ncols or extent. */
struct value i4_asm_measure(struct assembler *as, struct site site, enum builtin function,
                            struct value argument);
enum i4_type i4_asm_symbol_type(const struct symbol *symbol);
void i4_asm_lay_out(struct assembler *as);
void i4_asm_fill_data(struct assembler *as);

void i4_asm_encode(struct assembler *as);

/* ---- assembler.c, outline.c ---- */

/* A name as its definition spells it. `definition` may be NULL. */
const char *i4_asm_spelling(const struct name *name, const struct statement *definition,
                            size_t *length);
void i4_asm_outline(struct assembler *as);

#endif
