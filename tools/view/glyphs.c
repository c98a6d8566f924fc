#include "view/glyphs.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/random.h"

enum { SLOTS = 8192, MAX_GLYPHS = SLOTS / 2, MAX_BYTES = 32 << 20 };

struct slot {
    uint64_t key; /* 0 if free */
    struct view_glyph glyph;
};

/* A hash table, which is emptied when it is full. */
struct view_fonts {
    struct view_font_source source;
    struct slot slots[SLOTS];
    size_t glyphs;
    size_t bytes;
    struct i4_arena arena;
    bool failed;
};

struct view_fonts *view_fonts_new(struct view_font_source source, struct i4_error *error)
{
    struct view_fonts *fonts = calloc(1, sizeof *fonts);
    if (fonts)
        fonts->source = source;
    else
        i4_fail_memory(error);
    return fonts;
}

void view_fonts_free(struct view_fonts *fonts)
{
    if (fonts)
        i4_arena_free(&fonts->arena);
    free(fonts);
}

static bool render(struct view_fonts *fonts, enum view_face face, int size, uint32_t character,
                   struct view_glyph *kept)
{
    struct view_glyph glyph = {0};
    if (!fonts->source.render(fonts->source.context, face, size, character, &glyph))
        return false;
    const size_t bytes = (size_t)glyph.width * (size_t)glyph.height;
    uint8_t *coverage = bytes ? i4_arena_alloc(&fonts->arena, bytes) : NULL;
    *kept = (struct view_glyph){.advance = glyph.advance};
    if (!coverage)
        return bytes == 0;
    glyph.coverage = memcpy(coverage, glyph.coverage, bytes);
    fonts->bytes += bytes;
    *kept = glyph;
    return true;
}

const struct view_glyph *view_fonts_glyph(struct view_fonts *fonts, enum view_face face, int size,
                                          uint32_t character)
{
    if (fonts->glyphs >= MAX_GLYPHS || fonts->bytes >= MAX_BYTES) {
        memset(fonts->slots, 0, sizeof fonts->slots);
        i4_arena_free(&fonts->arena);
        fonts->glyphs = 0;
        fonts->bytes = 0;
    }
    const uint64_t key = (uint64_t)size << 34 | (uint64_t)face << 32 | character;
    size_t at = (size_t)(i4_random_mix(key) % SLOTS);
    while (fonts->slots[at].key && fonts->slots[at].key != key)
        at = (at + 1) % SLOTS;
    struct slot *slot = &fonts->slots[at];
    if (!slot->key) {
        slot->key = key;
        fonts->glyphs++;
        fonts->failed |= !render(fonts, face, size, character, &slot->glyph);
    }
    return &slot->glyph;
}

bool view_fonts_failed(const struct view_fonts *fonts)
{
    return fonts->failed;
}
