/* An assembled program: an image in memory. It is all that the assembler and the machine share. */
#ifndef I4_ISA_PROGRAM_H
#define I4_ISA_PROGRAM_H

#include "base/arena.h"
#include "base/diagnostics.h"
#include "base/number.h"
#include "isa/effects.h"

enum {
    I4_MAX_PES = 1 << 20,
    I4_MAX_BANKS = 1 << 21,
    I4_MAX_STATEMENTS = 4000000,
    I4_MAX_SHARED_WORDS = 1 << 26,
    I4_MAX_ELEMENTS = 1 << 28, /* of a matrix */
    I4_MAX_COST = 1000000,
    I4_COSTS = I4_CLASS_CU + 1,
};

/* A complete machine description. src/config works it out, and an image records it. */
struct i4_config {
    char name[64];
    char network[1024]; /* a full spec, such as "illiac:64" */
    uint32_t pes;
    uint32_t width;
    uint32_t memory; /* words a PE */
    uint32_t banks;
    uint32_t costs[I4_COSTS]; /* by enum i4_class */
};

/* The values are stored in images. */
enum i4_space { I4_SPACE_CODE, I4_SPACE_ROWS, I4_SPACE_SHARED };

/* The shape of a matrix. Both are 0 where there is none. */
struct i4_dimensions {
    uint32_t rows;
    uint32_t columns;
};

static inline uint64_t i4_dimensions_count(struct i4_dimensions shape)
{
    return (uint64_t)shape.rows * shape.columns;
}

static inline bool i4_dimensions_equal(struct i4_dimensions a, struct i4_dimensions b)
{
    return a.rows == b.rows && a.columns == b.columns;
}

struct i4_symbol {
    const char *name; /* as it was spelled where it is defined */
    enum i4_space space;
    enum i4_type type;
    bool implicit; /* left undefined by the source, and given a share of the free rows */
    uint32_t address;
    uint32_t size;              /* rows, or shared words; 0 for a label */
    struct i4_dimensions shape; /* of a MATRIX */
};

/* Declared data: words that fill PE 0, 1, … of `row`, and then the rows after it. */
struct i4_segment {
    uint32_t row;
    enum i4_type type;
    size_t count;
    uint64_t *words;
};

/* A data file that was read to find the shape of a MATRIX. It is kept so that it need not be read
 * again, which a pipe would not allow. Images do not hold it. */
struct i4_preload {
    enum i4_type type;
    struct i4_dimensions shape;
    uint32_t white;  /* of a picture */
    uint64_t *words; /* malloc'ed */
    struct i4_preload *next;
    char path[];
};

struct i4_source {
    const char *name;
    const char *text; /* UTF-8, each line ended by a newline */
    uint32_t line_count;
    const uint32_t *line_starts;
};

/* Where an instruction was written. Lines count from 1. */
struct i4_origin {
    uint32_t source;
    uint32_t line;
    uint32_t outer_line; /* the line of source 0 that led here, through any macros and includes */
    uint32_t name;       /* the symbol that a memory operand is based on, counted from 1; or 0 */
    /* For a line of a standard macro, the user's line that called it; else `source` and `line`. */
    uint32_t user_source;
    uint32_t user_line;
};

/* It owns all that it points to. */
struct i4_program {
    struct i4_config config;
    uint32_t entry;
    uint32_t rows;         /* those allocated */
    uint32_t shared_words; /* likewise */
    uint32_t length;
    struct i4_instruction *code;
    struct i4_origin *origins; /* one for each instruction */
    uint32_t string_count;
    const char **strings;
    uint32_t symbol_count;
    struct i4_symbol *symbols; /* in the order of their spaces, and then of their addresses */
    uint32_t segment_count;
    struct i4_segment *segments; /* in the order of their rows; the words are malloc'ed */
    uint32_t source_count;
    struct i4_source *sources; /* the first is the file that was assembled */
    struct i4_preload *preloads;
    struct i4_arena arena;
};

void i4_program_free(struct i4_program *program);
void i4_preloads_free(struct i4_preload *list);

/* Finds a name in any case. Returns NULL, and says what might have been meant, if there is none. */
const struct i4_symbol *i4_program_find(const struct i4_program *program, const char *name,
                                        struct i4_error *error);

/* The name that covers a row or a shared word, or that labels an instruction; or NULL. */
const struct i4_symbol *i4_program_name_at(const struct i4_program *program, enum i4_space space,
                                           uint32_t address);

/* The file, line and text of an instruction, for a diagnostic. */
struct i4_location i4_program_locate(const struct i4_program *program, uint32_t pc);

/* If the instruction came through a macro or an include, adds a note of the line that led to it. */
void i4_program_note_caller(const struct i4_program *program, uint32_t pc,
                            struct i4_diagnostics *diagnostics);

/* Copies the name and the text into the arena and finds the lines. False when out of memory. */
bool i4_source_init(struct i4_source *source, struct i4_arena *arena, const char *name,
                    const char *text, size_t length);

/* The text of a line (from 1 to line_count), without its newline. */
const char *i4_source_line(const struct i4_source *source, uint32_t line, size_t *length);

#endif
