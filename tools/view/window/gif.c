/* Canvases as one animated GIF.
 *
 * Colours are counted in bins of 6 bits a channel. The palette starts with the commonest bin, and
 * then takes, again and again, the bin that is worst served: the one with the largest
 * sqrt(pixels) × (distance to the nearest chosen colour)². So flat areas keep their colours, and a
 * rare but distinct one, such as a thin red ring, still gets an entry. */
#include <cgif.h>
#include <stdlib.h>

#include "base/file.h"
#include "view/window/encode.h"

/* cgif needs one more entry, for pixels that have not changed. Browsers ignore shorter delays. */
enum { BINS = 1 << 18, COLOURS = 255, MIN_DELAY = 2, MAX_DELAY = 65535 };

struct bin {
    uint64_t pixels;
    uint64_t votes;
    uint32_t colour;   /* the commonest in it, by majority vote */
    uint32_t distance; /* to its entry of the palette */
    uint8_t entry;
};

struct view_gif {
    struct bin bins[BINS];
    uint32_t used[BINS]; /* the bins that have pixels */
    size_t used_count;
    uint8_t palette[3 * COLOURS];
    uint8_t *entries; /* of one frame */
    CGIF *encoder;
    struct i4_text bytes;
};

struct view_gif *view_gif_new(struct i4_error *error)
{
    struct view_gif *gif = calloc(1, sizeof *gif);
    if (!gif)
        i4_fail_memory(error);
    return gif;
}

void view_gif_free(struct view_gif *gif)
{
    if (!gif)
        return;
    if (gif->encoder)
        cgif_close(gif->encoder);
    free(gif->entries);
    i4_text_free(&gif->bytes);
    free(gif);
}

static uint32_t bin_of(uint32_t colour)
{
    return (colour >> 6 & 0x3F000) | (colour >> 4 & 0xFC0) | (colour >> 2 & 0x3F);
}

static size_t pixel_count(const struct view_canvas *canvas)
{
    return (size_t)canvas->width * (size_t)canvas->height;
}

void view_gif_count(struct view_gif *gif, const struct view_canvas *canvas)
{
    for (size_t i = 0; i < pixel_count(canvas); i++) {
        const uint32_t colour = canvas->pixels[i];
        struct bin *bin = &gif->bins[bin_of(colour)];
        if (bin->pixels++ == 0)
            gif->used[gif->used_count++] = bin_of(colour);
        if (bin->votes == 0)
            bin->colour = colour;
        bin->votes = bin->colour == colour ? bin->votes + 1 : bin->votes - 1;
    }
}

static void offer(const struct view_gif *gif, struct bin *bin, size_t entry)
{
    static const uint32_t weights[] = {3, 4, 2};
    uint32_t distance = 0;
    for (size_t channel = 0; channel < 3; channel++) {
        const int difference =
            (int)(bin->colour >> (16 - 8 * channel) & 0xFF) - gif->palette[3 * entry + channel];
        distance += weights[channel] * (uint32_t)(difference * difference);
    }
    if (entry == 0 || distance < bin->distance) {
        bin->distance = distance;
        bin->entry = (uint8_t)entry;
    }
}

static void choose_palette(struct view_gif *gif)
{
    for (size_t entry = 0; entry < COLOURS; entry++) {
        uint32_t colour = 0;
        double worst = -1;
        for (size_t i = 0; i < gif->used_count; i++) {
            const struct bin *bin = &gif->bins[gif->used[i]];
            const double loss = sqrt((double)bin->pixels) * (entry ? bin->distance : 1);
            colour = loss > worst ? bin->colour : colour;
            worst = fmax(loss, worst);
        }
        for (size_t channel = 0; channel < 3; channel++)
            gif->palette[3 * entry + channel] = (uint8_t)(colour >> (16 - 8 * channel));
        for (size_t i = 0; i < gif->used_count; i++)
            offer(gif, &gif->bins[gif->used[i]], entry);
    }
}

static uint8_t entry_of(struct view_gif *gif, uint32_t colour)
{
    struct bin *bin = &gif->bins[bin_of(colour)];
    if (bin->pixels == 0) {
        *bin = (struct bin){.pixels = 1, .colour = colour};
        for (size_t entry = 0; entry < COLOURS; entry++)
            offer(gif, bin, entry);
    }
    return bin->entry;
}

static int append(void *context, const uint8_t *bytes, const size_t length)
{
    struct i4_text *out = context;
    i4_text_append(out, (const char *)bytes, length);
    return out->failed ? -1 : 0;
}

static bool start_encoder(struct view_gif *gif, const struct view_canvas *canvas)
{
    choose_palette(gif);
    CGIF_Config config = {.pGlobalPalette = gif->palette,
                          .attrFlags = CGIF_ATTR_IS_ANIMATED,
                          .width = (uint16_t)canvas->width,
                          .height = (uint16_t)canvas->height,
                          .numGlobalPaletteEntries = COLOURS,
                          .pWriteFn = append,
                          .pContext = &gif->bytes};
    gif->entries = malloc(pixel_count(canvas));
    gif->encoder = gif->entries ? cgif_newgif(&config) : NULL;
    return gif->encoder != NULL;
}

bool view_gif_add(struct view_gif *gif, const struct view_canvas *canvas, double seconds,
                  struct i4_error *error)
{
    if (!gif->encoder && !start_encoder(gif, canvas))
        return i4_fail_memory(error);
    for (size_t i = 0; i < pixel_count(canvas); i++)
        gif->entries[i] = entry_of(gif, canvas->pixels[i]);
    CGIF_FrameConfig frame = {.pImageData = gif->entries,
                              .genFlags =
                                  CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                              .delay = (uint16_t)clamp(100 * seconds + 0.5, MIN_DELAY, MAX_DELAY)};
    return cgif_addframe(gif->encoder, &frame) == CGIF_OK || i4_fail_memory(error);
}

bool view_gif_save(struct view_gif *gif, const char *path, struct i4_error *error)
{
    const bool encoded = cgif_close(gif->encoder) == CGIF_OK;
    gif->encoder = NULL;
    return encoded ? i4_file_write(path, &gif->bytes, error) : i4_fail_memory(error);
}
