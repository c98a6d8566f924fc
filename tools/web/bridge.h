/* What the page's workers call; src/library/bridge.ts is the other half. A function hands its
 * results to `emit` before it returns, so JavaScript need not know the layout of any struct. */
#ifndef I4_WEB_BRIDGE_H
#define I4_WEB_BRIDGE_H

#include "illiac.h"

/* Emscripten exports these. */
#define BRIDGE_API __attribute__((used, visibility("default")))

enum bridge_part { BRIDGE_JSON, BRIDGE_TEXT, BRIDGE_MESSAGES, BRIDGE_FILE, BRIDGE_PIXELS };
enum bridge_gesture { BRIDGE_PRESS, BRIDGE_MOVE, BRIDGE_RELEASE, BRIDGE_WHEEL };

/* The pixels along a side of a glyph. */
enum { BRIDGE_MAX_GLYPH = 512 };

/* Only a file has a name. */
typedef void bridge_emit(enum bridge_part part, const char *name, const void *bytes, size_t size);
typedef void bridge_progress(const char *label, double done, double total);

/* Fills in left, top, width, height and advance, and then the coverage. False leaves it blank. */
typedef bool bridge_glyph(int face, int size, uint32_t character, int metrics[5],
                          uint8_t *coverage);

struct bridge;

/* It lasts as long as its worker. NULL when out of memory. */
BRIDGE_API struct bridge *bridge_new(bridge_emit *emit, bridge_progress *progress,
                                     bridge_glyph *glyph);

BRIDGE_API bool bridge_add_file(struct bridge *bridge, const char *name, const void *bytes,
                                size_t size);

/* These give an exit status. Each of the words ends with a NUL. The view watches any debugger. */
BRIDGE_API int bridge_request(struct bridge *bridge, const char *words, size_t count);
BRIDGE_API int bridge_debug(struct bridge *bridge, const char *line);
BRIDGE_API int bridge_decode(struct bridge *bridge, const void *bytes, size_t size);
BRIDGE_API int bridge_table(struct bridge *bridge, const char *name, const void *bytes,
                            size_t size);

/* Gives the offset in the line of the word that is completed. */
BRIDGE_API size_t bridge_complete(struct bridge *bridge, const char *line);

BRIDGE_API void bridge_sync(struct bridge *bridge);
BRIDGE_API void bridge_set(struct bridge *bridge, const char *key, const char *value);
BRIDGE_API void bridge_play(struct bridge *bridge, bool playing);
BRIDGE_API void bridge_gesture(struct bridge *bridge, enum bridge_gesture gesture, double x,
                               double y);

/* Emits the view's description and, unless `width` is 0, its pixels. False without a run. */
BRIDGE_API bool bridge_frame(struct bridge *bridge, double seconds, int width, int height,
                             double density);

#endif
