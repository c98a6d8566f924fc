/* illiac-view's own options, and the two things that it does with them. */
#ifndef I4_VIEW_WINDOW_SETTINGS_H
#define I4_VIEW_WINDOW_SETTINGS_H

#include "view/window/document.h"

struct view_settings {
    int width;
    int height;
    uint64_t step; /* UINT64_MAX for the end */
    const char *screenshot;
    double phase;
    const char *frames;
    const char *gif;
    uint64_t count;
    uint64_t every;
    uint64_t animate;
};

/* Each of these reports its own failure. */

/* Reads the options that need no program; those of the view itself go straight to it. */
bool view_settings_read(struct view_document *document, struct view_settings *settings);

/* Carries out those that need one. */
bool view_settings_apply(struct view_document *document);

/* pictures.c: --screenshot, --frames and --gif. */
enum i4_exit view_save_pictures(struct view_document *document,
                                const struct view_settings *settings);

/* window.c: returns when the user has closed it. */
enum i4_exit view_open_window(struct view_document *document, const struct view_settings *settings);

#endif
