/* An image may come from anywhere, so a correct checksum proves nothing: each field is checked
 * before the machine uses it as an index. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/checksum.h"
#include "base/unicode.h"
#include "host/memory.h"
#include "isa/image.h"

/* The fewest bytes that each kind of record takes. */
enum { TEXT_SIZE = 4, SHAPE_SIZE = 12, SYMBOL_SIZE = 15, SEGMENT_SIZE = 9, INSTRUCTION_SIZE = 46 };

/* Bytes that have been read are released in runs of this length. */
enum { DISCARDED_RUN = 1 << 20 };

/* After the first failure every read gives 0, so the readers need no checks of their own. */
struct reader {
    unsigned char *bytes;
    uint64_t version;
    size_t discarded;
    size_t at;
    size_t end;
    struct i4_program *program;
    struct i4_error *error;
    bool failed;
};

static uint64_t load(const unsigned char *bytes, size_t size)
{
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | bytes[size];
    return value;
}

static bool expect(struct reader *reader, bool holds, const char *what)
{
    if (!holds && !reader->failed)
        i4_fail(reader->error, "the image is damaged: bad %s before byte %zu", what, reader->at);
    reader->failed |= !holds;
    return !reader->failed;
}

static void *got_memory(struct reader *reader, void *memory)
{
    if (!memory && !reader->failed)
        i4_fail_memory(reader->error);
    reader->failed |= !memory;
    return memory;
}

static uint64_t get(struct reader *reader, size_t size)
{
    if (!expect(reader, reader->end - reader->at >= size, "length"))
        return 0;
    reader->at += size;
    return load(reader->bytes + reader->at - size, size);
}

static uint32_t get_within(struct reader *reader, size_t size, uint32_t min, uint32_t max,
                           const char *what)
{
    const uint64_t value = get(reader, size);
    return expect(reader, value >= min && value <= max, what) ? (uint32_t)value : 0;
}

/* No more records than the bytes that are left could hold. */
static uint32_t get_count(struct reader *reader, size_t record_size)
{
    const uint64_t count = get(reader, 4);
    return expect(reader, count * record_size <= reader->end - reader->at, "count")
               ? (uint32_t)count
               : 0;
}

static void *get_list(struct reader *reader, size_t record_size, size_t item_size, uint32_t *count)
{
    *count = get_count(reader, record_size);
    void *items =
        got_memory(reader, *count > SIZE_MAX / item_size
                               ? NULL
                               : i4_arena_alloc(&reader->program->arena, *count * item_size));
    if (!items)
        *count = 0;
    return items;
}

static const char *get_bytes(struct reader *reader, size_t *length)
{
    *length = get_count(reader, 1);
    const char *text = (const char *)reader->bytes + reader->at;
    reader->at += *length;
    expect(reader, !memchr(text, '\0', *length), "text");
    return text;
}

static const char *get_string(struct reader *reader)
{
    size_t length = 0;
    const char *text = get_bytes(reader, &length);
    const char *copy = got_memory(reader, i4_arena_copy(&reader->program->arena, text, length));
    return copy ? copy : "";
}

/* A file's name is whatever bytes the host gave it; all other text is UTF-8. */
static const char *get_text(struct reader *reader)
{
    const char *text = get_string(reader);
    expect(reader, i4_utf8_is_valid(text, strlen(text)), "text");
    return text;
}

static void get_name(struct reader *reader, char *name, size_t size)
{
    const char *text = get_text(reader);
    if (expect(reader, *text && strlen(text) < size && !strchr(text, '\n'), "name"))
        memcpy(name, text, strlen(text) + 1);
}

static void get_config(struct reader *reader, struct i4_config *config)
{
    get_name(reader, config->name, sizeof config->name);
    get_name(reader, config->network, sizeof config->network);
    config->pes = get_within(reader, 4, 1, I4_MAX_PES, "number of PEs");
    config->width = get_within(reader, 4, 1, config->pes, "width");
    expect(reader, config->width && config->pes % config->width == 0, "width");
    config->memory = get_within(reader, 4, 1, I4_ADDRESS_SPACE, "memory size");
    config->banks = get_within(reader, 4, 1, I4_MAX_BANKS, "number of banks");
    for (size_t i = 0; i < I4_COSTS; i++)
        config->costs[i] = get_within(reader, 4, 0, I4_MAX_COST, "cost");
}

static void get_source(struct reader *reader, struct i4_source *source)
{
    size_t length = 0;
    const char *name = get_string(reader);
    const char *text = get_bytes(reader, &length);
    if (expect(reader, i4_utf8_is_valid(text, length) && (!length || text[length - 1] == '\n'),
               "source") &&
        !i4_source_init(source, &reader->program->arena, name, text, length))
        got_memory(reader, NULL);
}

static void get_symbol(struct reader *reader, struct i4_symbol *symbol,
                       const struct i4_symbol *before)
{
    const struct i4_program *program = reader->program;
    symbol->name = get_text(reader);
    symbol->space = get_within(reader, 1, before ? before->space : 0, I4_SPACE_SHARED, "symbol");
    symbol->type = get_within(reader, 1, 0, I4_TYPE_INT, "type");
    symbol->implicit = get_within(reader, 1, 0, 1, "symbol");
    const uint32_t ends[] = {I4_MAX_STATEMENTS, program->rows, program->shared_words};
    const uint32_t start = before && before->space == symbol->space ? before->address : 0;
    symbol->address = get_within(reader, 4, start, ends[symbol->space], "address of a symbol");
    symbol->size =
        get_within(reader, 4, 0, ends[symbol->space] - symbol->address, "size of a symbol");
}

/* So that a large image's data is never held twice. */
static void discard_read(struct reader *reader)
{
    if (reader->at - reader->discarded < DISCARDED_RUN)
        return;
    i4_pages_discard(reader->bytes + reader->discarded, reader->at - reader->discarded);
    reader->discarded = reader->at;
}

/* Returns the row after it. */
static uint32_t get_segment(struct reader *reader, struct i4_segment *segment, uint32_t free_row)
{
    const struct i4_program *program = reader->program;
    const uint64_t pes = program->config.pes;
    segment->row = get_within(reader, 4, free_row, program->rows, "row of data");
    segment->type = get_within(reader, 1, 0, I4_TYPE_INT, "type");
    const uint32_t count = get_count(reader, 8);
    if (!expect(reader, count > 0 && count <= (program->rows - segment->row) * pes, "size of data"))
        return 0;
    segment->words = got_memory(reader, malloc(count * sizeof *segment->words));
    for (; segment->words && segment->count < count; segment->count++) {
        segment->words[segment->count] = get(reader, 8);
        discard_read(reader);
    }
    return segment->row + (uint32_t)((count + pes - 1) / pes);
}

static bool is_valid(const struct i4_program *program, const struct i4_operand *operand)
{
    const uint64_t value = operand->value;
    if (i4_operand_is_memory(operand))
        return value < I4_ADDRESS_SPACE;
    if (operand->kind == I4_OPERAND_BUFFER || operand->kind == I4_OPERAND_INTEGER)
        return operand->kind == I4_OPERAND_INTEGER || value < I4_BUFFER_WORDS;
    if (operand->indexed)
        return false;
    switch (operand->kind) {
    case I4_OPERAND_REGISTER:
        return value < I4_REGISTERS;
    case I4_OPERAND_ACAR:
        return value < I4_ACARS;
    case I4_OPERAND_FLOAT:
        return true;
    case I4_OPERAND_CONDITION:
        return i4_condition_pack(i4_condition_unpack(value)) == value;
    case I4_OPERAND_MASK:
        return i4_address_mask_pack(i4_address_mask_unpack(value)) == value &&
               !(i4_address_mask_unpack(value).wanted & ~i4_address_mask_unpack(value).care);
    case I4_OPERAND_TEXT:
        return value < program->string_count;
    case I4_OPERAND_LABEL:
        return value <= program->length;
    default:
        return value == 0;
    }
}

static void get_operands(struct reader *reader, struct i4_instruction *instruction,
                         const struct i4_form *form)
{
    bool ended = false;
    for (size_t i = 0; i < 2; i++) {
        struct i4_operand *operand = &instruction->operands[i];
        operand->kind = (uint8_t)get(reader, 1);
        const uint8_t acar = (uint8_t)get(reader, 1);
        operand->indexed = acar != I4_IMAGE_NO_ACAR;
        operand->acar = operand->indexed ? acar : 0;
        operand->value = get(reader, 8);
        ended |= i == form->required && operand->kind == I4_OPERAND_NONE;
        expect(reader,
               i4_slot_takes(ended ? I4_SLOT_NONE : form->slots[i], operand->kind) &&
                   operand->acar < I4_ACARS && is_valid(reader->program, operand),
               "operand");
    }
}

static void get_line(struct reader *reader, uint32_t *source, uint32_t *line)
{
    const struct i4_program *program = reader->program;
    *source = get_within(reader, 4, 0, program->source_count - 1, "source");
    *line = get_within(reader, 4, 1, program->sources[*source].line_count, "line");
}

static void get_instruction(struct reader *reader, struct i4_instruction *instruction,
                            struct i4_origin *origin)
{
    static const uint32_t last_units[] = {0, I4_ACARS - 1, I4_REGISTERS - 1};
    const struct i4_program *program = reader->program;
    instruction->opcode = (uint8_t)get(reader, 1);
    const struct i4_form *form = i4_opcodes[instruction->opcode].form;
    if (!expect(reader, form != NULL, "instruction code") || !form)
        return;
    instruction->unit = (uint8_t)get_within(reader, 1, 0, last_units[form->unit], "register");
    get_operands(reader, instruction, form);
    get_line(reader, &origin->source, &origin->line);
    origin->outer_line = get_within(reader, 4, 1, program->sources->line_count, "line");
    origin->name = get_within(reader, 4, 0, program->symbol_count, "symbol");
    expect(reader, !origin->name || program->symbols[origin->name - 1].space == I4_SPACE_ROWS,
           "symbol");
    get_line(reader, &origin->user_source, &origin->user_line);
}

static void get_shapes(struct reader *reader, struct i4_program *program)
{
    const uint64_t pes = program->config.pes;
    for (uint32_t left = get_count(reader, SHAPE_SIZE); left > 0; left--) {
        const uint64_t number = get(reader, 4);
        struct i4_dimensions shape;
        shape.rows = get_within(reader, 4, 1, I4_MAX_ELEMENTS, "shape");
        shape.columns = get_within(reader, 4, 1, I4_MAX_ELEMENTS, "shape");
        if (!expect(reader, number < program->symbol_count, "symbol"))
            return;
        struct i4_symbol *symbol = &program->symbols[number];
        const uint64_t count = i4_dimensions_count(shape);
        expect(reader,
               symbol->space == I4_SPACE_ROWS && count <= I4_MAX_ELEMENTS &&
                   (count + pes - 1) / pes == symbol->size,
               "shape");
        symbol->shape = shape;
    }
}

static void get_program(struct reader *reader, struct i4_program *program)
{
    get_config(reader, &program->config);
    program->rows = get_within(reader, 4, 0, program->config.memory, "number of rows");
    program->shared_words = get_within(reader, 4, 0, I4_MAX_SHARED_WORDS, "size of shared memory");
    program->sources =
        get_list(reader, (size_t)2 * TEXT_SIZE, sizeof *program->sources, &program->source_count);
    expect(reader, program->source_count > 0, "count");
    for (uint32_t i = 0; i < program->source_count && !reader->failed; i++)
        get_source(reader, &program->sources[i]);
    program->strings =
        get_list(reader, TEXT_SIZE, sizeof *program->strings, &program->string_count);
    for (uint32_t i = 0; i < program->string_count && !reader->failed; i++)
        program->strings[i] = get_text(reader);
    program->symbols =
        get_list(reader, SYMBOL_SIZE, sizeof *program->symbols, &program->symbol_count);
    for (uint32_t i = 0; i < program->symbol_count && !reader->failed; i++)
        get_symbol(reader, &program->symbols[i], i ? &program->symbols[i - 1] : NULL);
    program->segments =
        get_list(reader, SEGMENT_SIZE, sizeof *program->segments, &program->segment_count);
    for (uint32_t i = 0, row = 0; i < program->segment_count && !reader->failed; i++)
        row = get_segment(reader, &program->segments[i], row);
    program->code = get_list(reader, INSTRUCTION_SIZE, sizeof *program->code, &program->length);
    expect(reader, program->length <= I4_MAX_STATEMENTS, "count");
    program->origins = got_memory(
        reader, i4_arena_alloc(&program->arena, program->length * sizeof *program->origins));
    for (uint32_t pc = 0; pc < program->length && !reader->failed; pc++)
        get_instruction(reader, &program->code[pc], &program->origins[pc]);
    program->entry = get_within(reader, 4, 0, program->length, "entry point");
    for (uint32_t i = 0; i < program->symbol_count && !reader->failed; i++)
        expect(reader,
               program->symbols[i].space != I4_SPACE_CODE ||
                   program->symbols[i].address <= program->length,
               "label");
    if (reader->version >= 2)
        get_shapes(reader, program);
    expect(reader, reader->at == reader->end, "length");
}

bool i4_image_is(const void *bytes, size_t size)
{
    /* One damaged byte of the magic number still leaves no text that could be a source. */
    size_t differences = 0;
    for (size_t i = 0; i < I4_IMAGE_MAGIC_SIZE && i < size; i++)
        differences += ((const char *)bytes)[i] != I4_IMAGE_MAGIC[i];
    return size >= I4_IMAGE_MAGIC_SIZE ? differences <= 1 : size > 1 && differences == 0;
}

static bool check_frame(const unsigned char *bytes, size_t size, struct i4_error *error)
{
    if (size < I4_IMAGE_HEADER_SIZE + I4_IMAGE_CHECKSUM_SIZE)
        return i4_fail(error, "the image is cut short: it has only %zu bytes", size);
    if (memcmp(bytes, I4_IMAGE_MAGIC, I4_IMAGE_MAGIC_SIZE) != 0)
        return i4_fail(error, "the image is damaged: its magic number is wrong");
    const uint64_t version = load(bytes + I4_IMAGE_MAGIC_SIZE, 4);
    const uint64_t stated = load(bytes + I4_IMAGE_HEADER_SIZE - 8, 8);
    const size_t end = size - I4_IMAGE_CHECKSUM_SIZE;
    if (version < 1 || version > I4_IMAGE_VERSION)
        return i4_fail(error,
                       "the image has format version %" PRIu64
                       ", and this release reads versions 1 to %d",
                       version, I4_IMAGE_VERSION);
    if (stated != size)
        return i4_fail(error, "the image is %s: it has %zu bytes, and should have %" PRIu64,
                       stated > size ? "cut short" : "damaged", size, stated);
    return load(bytes + end, I4_IMAGE_CHECKSUM_SIZE) == i4_crc32(bytes, end) ||
           i4_fail(error, "the image is damaged: its checksum does not match");
}

struct i4_program *i4_image_read(void *bytes, size_t size, struct i4_error *error)
{
    if (!check_frame(bytes, size, error))
        return NULL;
    struct reader reader = {.bytes = bytes,
                            .version = load((unsigned char *)bytes + I4_IMAGE_MAGIC_SIZE, 4),
                            .at = I4_IMAGE_HEADER_SIZE,
                            .end = size - I4_IMAGE_CHECKSUM_SIZE,
                            .error = error};
    reader.program = got_memory(&reader, calloc(1, sizeof *reader.program));
    if (reader.program)
        get_program(&reader, reader.program);
    if (!reader.failed)
        return reader.program;
    i4_program_free(reader.program);
    return NULL;
}
