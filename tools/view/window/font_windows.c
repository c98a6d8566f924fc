/* Glyphs from GDI. Each character comes from the first of these fonts that has it. GDI draws only
 * characters below U+10000 this way, so the others count as missing. */
#include <stdlib.h>

#include "base/array.h"
#include "base/text.h"
#include "host/windows/win32.h"
#include "view/window/font.h"

enum { FULL_COVERAGE = 64, NO_GLYPH = 0xFFFF };

/* Where a name is not installed, GDI takes another font of the character set. */
static const struct choice {
    const wchar_t *name; /* NULL for the face's own */
    BYTE characters;
} choices[] = {
    {NULL, ANSI_CHARSET},
    {L"Segoe UI Symbol", ANSI_CHARSET},
    {L"Microsoft YaHei", GB2312_CHARSET},
    {L"Malgun Gothic", HANGUL_CHARSET},
    {L"Nirmala UI", DEFAULT_CHARSET},
};

struct view_system_fonts {
    HDC device;
    struct i4_text raw;
    struct i4_text coverage; /* of the last glyph */
    uint32_t missing;
};

struct view_system_fonts *view_system_fonts_new(struct i4_error *error)
{
    struct view_system_fonts *fonts = calloc(1, sizeof *fonts);
    if (fonts && (fonts->device = CreateCompatibleDC(NULL)))
        return fonts;
    free(fonts);
    i4_fail_memory(error);
    return NULL;
}

void view_system_fonts_free(struct view_system_fonts *fonts)
{
    if (!fonts)
        return;
    DeleteDC(fonts->device);
    i4_text_free(&fonts->raw);
    i4_text_free(&fonts->coverage);
    free(fonts);
}

static HFONT open_font(const struct choice *choice, enum view_face face, int size)
{
    const bool is_mono = face == VIEW_MONO || face == VIEW_MONO_BOLD;
    const bool is_bold = face == VIEW_SANS_BOLD || face == VIEW_MONO_BOLD;
    const wchar_t *own = is_mono ? L"Consolas" : L"Segoe UI";
    return CreateFontW(
        -size, 0, 0, 0, is_bold ? FW_BOLD : FW_NORMAL, FALSE, FALSE, FALSE, choice->characters,
        OUT_TT_ONLY_PRECIS, CLIP_DEFAULT_PRECIS, ANTIALIASED_QUALITY,
        is_mono && !choice->name ? FIXED_PITCH | FF_MODERN : VARIABLE_PITCH | FF_SWISS,
        choice->name ? choice->name : own);
}

/* GDI's rows are padded to four bytes. False when out of memory. */
static bool draw(struct view_system_fonts *fonts, WORD index, struct view_glyph *glyph)
{
    static const MAT2 upright = {.eM11.value = 1, .eM22.value = 1};
    const UINT format = GGO_GRAY8_BITMAP | GGO_GLYPH_INDEX;
    GLYPHMETRICS metrics = {0};
    const DWORD size = GetGlyphOutlineW(fonts->device, index, format, &metrics, 0, NULL, &upright);
    glyph->advance = metrics.gmCellIncX;
    if (size == 0 || size == GDI_ERROR)
        return true;
    if (!I4_RESERVE(fonts->raw.bytes, fonts->raw.capacity, size) ||
        !I4_RESERVE(fonts->coverage.bytes, fonts->coverage.capacity, size) ||
        GetGlyphOutlineW(fonts->device, index, format, &metrics, size, fonts->raw.bytes,
                         &upright) == GDI_ERROR)
        return false;
    const size_t width = metrics.gmBlackBoxX;
    const size_t pitch = (width + 3) / 4 * 4;
    const size_t height = min(metrics.gmBlackBoxY, size / pitch);
    uint8_t *coverage = (uint8_t *)fonts->coverage.bytes;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            coverage[y * width + x] =
                (uint8_t)(fonts->raw.bytes[y * pitch + x] * UINT8_MAX / FULL_COVERAGE);
    *glyph = (struct view_glyph){.left = metrics.gmptGlyphOrigin.x,
                                 .top = -metrics.gmptGlyphOrigin.y,
                                 .width = (int)width,
                                 .height = (int)height,
                                 .advance = metrics.gmCellIncX,
                                 .coverage = coverage};
    return true;
}

static bool render(void *context, enum view_face face, int size, uint32_t character,
                   struct view_glyph *glyph)
{
    struct view_system_fonts *fonts = context;
    const wchar_t wide = (wchar_t)character;
    for (size_t i = 0; wide == character && i < I4_COUNT(choices); i++) {
        HFONT font = open_font(&choices[i], face, size);
        if (!font)
            return false;
        HGDIOBJ before = SelectObject(fonts->device, font);
        WORD index = NO_GLYPH;
        GetGlyphIndicesW(fonts->device, &wide, 1, &index, GGI_MARK_NONEXISTING_GLYPHS);
        const bool good = index == NO_GLYPH || draw(fonts, index, glyph);
        SelectObject(fonts->device, before);
        DeleteObject(font);
        if (index != NO_GLYPH)
            return good;
    }
    fonts->missing = fonts->missing ? fonts->missing : character;
    return character != '?' && render(fonts, face, size, '?', glyph);
}

struct view_font_source view_system_fonts_source(struct view_system_fonts *fonts)
{
    return (struct view_font_source){fonts, render};
}

uint32_t view_system_fonts_missing(const struct view_system_fonts *fonts)
{
    return fonts->missing;
}
