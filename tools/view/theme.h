/* The colours. Nothing is told by red against green alone. */
#ifndef I4_VIEW_THEME_H
#define I4_VIEW_THEME_H

#include <stdint.h>

struct view_theme {
    const char *name;
    uint32_t ground;
    uint32_t panel;
    uint32_t raised; /* buttons, and rows that stand out of a panel */
    uint32_t rule;
    uint32_t text;
    uint32_t quiet;
    uint32_t link;     /* an idle wire */
    uint32_t disabled; /* a PE whose E is 0 */
    uint32_t accent;   /* the control unit and its broadcast */
    uint32_t route;    /* words on the move, and what has just changed */
    uint32_t mask;
    uint32_t literal;
    uint32_t alarm; /* faults, errors, breakpoints and colliding banks */
};

extern const struct view_theme view_dark_theme;
extern const struct view_theme view_light_theme;

enum { VIEW_HEATS = 256, VIEW_NOT_FINITE_COLOUR = 0xF0609E };

/* The heat scale, from 0 to 1. Its lightness rises throughout, so it can be read without hue. */
uint32_t view_theme_heat(double share);

/* Black or white, whichever is plainer on that colour. */
uint32_t view_theme_ink(uint32_t ground);

#endif
