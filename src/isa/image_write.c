#include "base/bytes.h"
#include "base/checksum.h"
#include "isa/image.h"

static void put(struct i4_text *image, uint64_t value, size_t size)
{
    char bytes[8];
    i4_bytes_store(bytes, value, size);
    i4_text_append(image, bytes, size);
}

static void put_text(struct i4_text *image, const char *text)
{
    put(image, strlen(text), 4);
    i4_text_add(image, text);
}

static void put_config(struct i4_text *image, const struct i4_config *config)
{
    put_text(image, config->name);
    put_text(image, config->network);
    put(image, config->pes, 4);
    put(image, config->width, 4);
    put(image, config->memory, 4);
    put(image, config->banks, 4);
    for (size_t i = 0; i < I4_COSTS; i++)
        put(image, config->costs[i], 4);
}

static void put_symbol(struct i4_text *image, const struct i4_symbol *symbol)
{
    put_text(image, symbol->name);
    put(image, symbol->space, 1);
    put(image, symbol->type, 1);
    put(image, symbol->implicit, 1);
    put(image, symbol->address, 4);
    put(image, symbol->size, 4);
}

static void put_segment(struct i4_text *image, const struct i4_segment *segment)
{
    put(image, segment->row, 4);
    put(image, segment->type, 1);
    put(image, segment->count, 4);
    for (size_t i = 0; i < segment->count; i++)
        put(image, segment->words[i], 8);
}

static void put_instruction(struct i4_text *image, const struct i4_instruction *instruction,
                            const struct i4_origin *origin)
{
    char bytes[sizeof *instruction + sizeof *origin];
    char *at = i4_bytes_store(bytes, instruction->opcode, 1);
    at = i4_bytes_store(at, instruction->unit, 1);
    for (size_t i = 0; i < 2; i++) {
        const struct i4_operand *operand = &instruction->operands[i];
        at = i4_bytes_store(at, operand->kind, 1);
        at = i4_bytes_store(at, operand->indexed ? operand->acar : I4_IMAGE_NO_ACAR, 1);
        at = i4_bytes_store(at, operand->value, 8);
    }
    at = i4_bytes_store(at, origin->source, 4);
    at = i4_bytes_store(at, origin->line, 4);
    at = i4_bytes_store(at, origin->outer_line, 4);
    at = i4_bytes_store(at, origin->name, 4);
    at = i4_bytes_store(at, origin->user_source, 4);
    at = i4_bytes_store(at, origin->user_line, 4);
    i4_text_append(image, bytes, (size_t)(at - bytes));
}

static uint32_t count_shapes(const struct i4_program *program)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < program->symbol_count; i++)
        count += program->symbols[i].shape.rows > 0;
    return count;
}

static void put_shapes(struct i4_text *image, const struct i4_program *program)
{
    put(image, count_shapes(program), 4);
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        if (program->symbols[i].shape.rows == 0)
            continue;
        put(image, i, 4);
        put(image, program->symbols[i].shape.rows, 4);
        put(image, program->symbols[i].shape.columns, 4);
    }
}

void i4_image_write(const struct i4_program *program, struct i4_text *image)
{
    const bool has_shapes = count_shapes(program) > 0;
    i4_text_append(image, I4_IMAGE_MAGIC, I4_IMAGE_MAGIC_SIZE);
    put(image, has_shapes ? I4_IMAGE_VERSION : 1, 4);
    put(image, 0, 8);
    put_config(image, &program->config);
    put(image, program->rows, 4);
    put(image, program->shared_words, 4);
    put(image, program->source_count, 4);
    for (uint32_t i = 0; i < program->source_count; i++) {
        put_text(image, program->sources[i].name);
        put_text(image, program->sources[i].text);
    }
    put(image, program->string_count, 4);
    for (uint32_t i = 0; i < program->string_count; i++)
        put_text(image, program->strings[i]);
    put(image, program->symbol_count, 4);
    for (uint32_t i = 0; i < program->symbol_count; i++)
        put_symbol(image, &program->symbols[i]);
    put(image, program->segment_count, 4);
    for (uint32_t i = 0; i < program->segment_count; i++)
        put_segment(image, &program->segments[i]);
    put(image, program->length, 4);
    for (uint32_t pc = 0; pc < program->length; pc++)
        put_instruction(image, &program->code[pc], &program->origins[pc]);
    put(image, program->entry, 4);
    if (has_shapes)
        put_shapes(image, program);
    if (image->failed)
        return;
    i4_bytes_store(image->bytes + I4_IMAGE_HEADER_SIZE - 8, image->length + I4_IMAGE_CHECKSUM_SIZE,
                   8);
    put(image, i4_crc32(image->bytes, image->length), I4_IMAGE_CHECKSUM_SIZE);
}
