/* A view without a window, worked as a user would work it. */
#ifndef I4_TESTS_VIEW_RIG_H
#define I4_TESTS_VIEW_RIG_H

#include "support/test.h"
#include "view/keys.h"
#include "view/window/document.h"

struct rig {
    struct i4_request request;
    struct view_document document;
    struct view *view;
    struct i4_text transcript;
};

/* Writes the source to p.asm, in a scratch folder, and opens it with the options of test_assemble.
 * There is one rig, which rig_close (a test's teardown) puts away. */
struct rig *rig_open(const char *source, const char *options);
int rig_close(void **state);

#define rig_test(name) cmocka_unit_test_teardown(name, rig_close)

/* Draws a frame, and returns its text: each piece between two newlines. */
const char *rig_draw(struct rig *rig);

/* Lets time pass until nothing more happens. */
void rig_settle(struct rig *rig);

void rig_key(struct rig *rig, int32_t code);

/* A pixel of the last frame: so far across a target, and half way down. */
struct point rig_aim(const struct rig *rig, enum view_action action, int argument, double across);

/* The middle of a PE's cell; (across, down) moves it by those shares of the pitch. */
struct point rig_cell(const struct rig *rig, uint32_t pe, double across, double down);

void rig_click(struct rig *rig, struct point pixel);
uint32_t rig_colour(const struct rig *rig, struct point pixel);

/* How many pixels of the stage have that colour. */
size_t rig_count(const struct rig *rig, uint32_t colour);

static inline uint64_t rig_step(const struct rig *rig)
{
    return i4_playback_step(rig->view->run);
}

#endif
