#include "view/window/font.h"

#include <SDL_ttf.h>
#include <errno.h>
#include <fontconfig/fontconfig.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { FIRST_SIZE = 16, FONTCONFIG_ROOM = 32 << 20 };

struct candidate {
    TTF_Font *font; /* opened when first needed */
    int size;
    bool unusable;
};

struct face {
    FcFontSet *order;
    struct candidate *candidates; /* one for each font of `order` */
    bool out_of_memory;           /* so a font may have been passed over */
};

struct view_system_fonts {
    FcConfig *config;
    struct face faces[VIEW_FACES];
    struct i4_text coverage; /* of the last glyph */
    uint32_t missing;
};

static TTF_Font *open_candidate(struct face *face, int index, int size)
{
    struct candidate *candidate = &face->candidates[index];
    if (!candidate->font && !candidate->unusable) {
        FcChar8 *path = NULL;
        int number = 0;
        errno = 0;
        FcPatternGetInteger(face->order->fonts[index], FC_INDEX, 0, &number);
        if (FcPatternGetString(face->order->fonts[index], FC_FILE, 0, &path) == FcResultMatch)
            candidate->font = TTF_OpenFontIndex((const char *)path, FIRST_SIZE, number);
        candidate->unusable = !candidate->font;
        face->out_of_memory |= !candidate->font && errno == ENOMEM;
        if (candidate->font)
            TTF_SetFontHinting(candidate->font, TTF_HINTING_LIGHT);
    }
    if (candidate->font && candidate->size != size && TTF_SetFontSize(candidate->font, size) != 0) {
        face->out_of_memory |= errno == ENOMEM;
        return NULL;
    }
    candidate->size = size;
    return candidate->font;
}

static bool has_outline(const FcPattern *font, uint32_t character)
{
    FcCharSet *characters = NULL;
    FcBool outline = FcFalse;
    FcPatternGetBool(font, FC_OUTLINE, 0, &outline);
    return outline && FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
           FcCharSetHasChar(characters, character);
}

static TTF_Font *find_font(struct face *face, int size, uint32_t character)
{
    TTF_Font *font = NULL;
    for (int i = 0; !font && i < face->order->nfont; i++)
        if (has_outline(face->order->fonts[i], character))
            font = open_candidate(face, i, size);
    return font;
}

static bool sort_fonts(FcConfig *config, struct face *face, const char *name)
{
    FcResult result = FcResultNoMatch;
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    if (pattern && FcConfigSubstitute(config, pattern, FcMatchPattern)) {
        /* Han characters take their Chinese forms unless the locale prefers others. */
        FcPatternAddString(pattern, FC_LANG, (const FcChar8 *)"zh-cn");
        FcDefaultSubstitute(pattern);
        face->order = FcFontSort(config, pattern, FcTrue, NULL, &result);
    }
    if (pattern)
        FcPatternDestroy(pattern);
    if (face->order)
        face->candidates = calloc((size_t)face->order->nfont + 1, sizeof *face->candidates);
    face->out_of_memory = !pattern || (face->order && !face->candidates);
    return face->candidates != NULL;
}

/* fontconfig crashes on many of its own failed allocations, so it is not called without room. */
static bool has_room_for_fontconfig(void)
{
    void *volatile room = malloc(FONTCONFIG_ROOM);
    const bool has_room = room != NULL;
    free(room);
    return has_room;
}

static bool find_faces(struct view_system_fonts *fonts, struct i4_error *error)
{
    static const char *const names[VIEW_FACES] = {"sans\\-serif", "sans\\-serif:bold", "monospace",
                                                  "monospace:bold"};
    fonts->config = has_room_for_fontconfig() ? FcInitLoadConfigAndFonts() : NULL;
    if (!fonts->config)
        return i4_fail_memory(error);
    for (size_t i = 0; i < VIEW_FACES; i++) {
        struct face *face = &fonts->faces[i];
        const bool found =
            sort_fonts(fonts->config, face, names[i]) && find_font(face, FIRST_SIZE, '0');
        if (face->out_of_memory)
            return i4_fail_memory(error);
        if (!found)
            return i4_fail(error, "no font could be opened; install one, such as DejaVu "
                                  "(the package fonts-dejavu-core on Debian)");
    }
    return true;
}

struct view_system_fonts *view_system_fonts_new(struct i4_error *error)
{
    struct view_system_fonts *fonts = calloc(1, sizeof *fonts);
    if (!fonts || TTF_Init() != 0) {
        free(fonts);
        i4_fail_memory(error);
        return NULL;
    }
    if (find_faces(fonts, error))
        return fonts;
    view_system_fonts_free(fonts);
    return NULL;
}

void view_system_fonts_free(struct view_system_fonts *fonts)
{
    if (!fonts)
        return;
    for (struct face *face = fonts->faces; face < fonts->faces + VIEW_FACES; face++) {
        for (int i = 0; face->candidates && i < face->order->nfont; i++)
            if (face->candidates[i].font)
                TTF_CloseFont(face->candidates[i].font);
        if (face->order)
            FcFontSetDestroy(face->order);
        free(face->candidates);
    }
    if (fonts->config)
        FcConfigDestroy(fonts->config);
    TTF_Quit();
    i4_text_free(&fonts->coverage);
    free(fonts);
}

static bool keep_coverage(struct view_system_fonts *fonts, const SDL_Surface *surface,
                          struct view_glyph *glyph)
{
    i4_text_truncate(&fonts->coverage, 0);
    for (size_t y = 0; y < (size_t)surface->h; y++)
        i4_text_append(&fonts->coverage, (const char *)surface->pixels + y * (size_t)surface->pitch,
                       (size_t)surface->w);
    glyph->coverage = (const uint8_t *)fonts->coverage.bytes;
    glyph->width = surface->w;
    glyph->height = surface->h;
    return !fonts->coverage.failed;
}

static bool render(void *context, enum view_face face, int size, uint32_t character,
                   struct view_glyph *glyph)
{
    struct view_system_fonts *fonts = context;
    TTF_Font *font = find_font(&fonts->faces[face], size, character);
    if (fonts->faces[face].out_of_memory)
        return false;
    if (!font) {
        fonts->missing = fonts->missing ? fonts->missing : character;
        return character != '?' && render(fonts, face, size, '?', glyph);
    }
    int left = 0;
    int right = 0;
    int low = 0;
    int high = 0;
    if (TTF_GlyphMetrics32(font, character, &left, &right, &low, &high, &glyph->advance) != 0)
        return false;
    if (right <= left)
        return true;
    /* The surface starts at the pen and the font's ascent, unless the glyph reaches past them. In
     * a shaded surface a pixel's index is its coverage. */
    glyph->left = left < 0 ? left : 0;
    glyph->top = high > TTF_FontAscent(font) ? -high : -TTF_FontAscent(font);
    SDL_Surface *surface = TTF_RenderGlyph32_Shaded(
        font, character, (SDL_Color){255, 255, 255, 255}, (SDL_Color){0, 0, 0, 255});
    const bool kept = surface && keep_coverage(fonts, surface, glyph);
    SDL_FreeSurface(surface);
    return kept;
}

struct view_font_source view_system_fonts_source(struct view_system_fonts *fonts)
{
    return (struct view_font_source){fonts, render};
}

uint32_t view_system_fonts_missing(const struct view_system_fonts *fonts)
{
    return fonts->missing;
}
