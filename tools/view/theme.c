#include "view/theme.h"

#include "base/array.h"
#include "view/canvas.h"

const struct view_theme view_dark_theme = {
    .name = "dark",
    .ground = 0x0B0F17,
    .panel = 0x151B27,
    .raised = 0x232C3D,
    .rule = 0x2E394D,
    .text = 0xF0F4FA,
    .quiet = 0x9AA8BF,
    .link = 0x4A5872,
    .disabled = 0x1C222E,
    .accent = 0x5CC2FF,
    .route = 0xFFAA3C,
    .mask = 0xD2A6FF,
    .literal = 0x7FE0C0,
    .alarm = 0xFF6B6B,
};

const struct view_theme view_light_theme = {
    .name = "light",
    .ground = 0xE6EAF0,
    .panel = 0xFFFFFF,
    .raised = 0xEBEFF5,
    .rule = 0xCBD3DF,
    .text = 0x101722,
    .quiet = 0x515E73,
    .link = 0x9AA6B8,
    .disabled = 0xF1F3F6,
    .accent = 0x0560C2,
    .route = 0xC85200,
    .mask = 0x7A35C8,
    .literal = 0x00705C,
    .alarm = 0xCC1830,
};

/* Violet through teal to yellow, in the manner of viridis. It starts short of black, so that the
 * lowest value is not taken for a disabled PE. */
uint32_t view_theme_heat(double share)
{
    static const uint32_t stops[] = {0x472A7E, 0x3E4A92, 0x306A96, 0x24878F,
                                     0x20A486, 0x46C06F, 0x9AD83C, 0xFDE725};
    const size_t last = I4_COUNT(stops) - 1;
    const double place = clamp(share, 0, 1) * (double)last;
    const size_t stop = place < (double)last ? (size_t)place : last - 1;
    return view_colour_mix(stops[stop], stops[stop + 1], place - (double)stop);
}

uint32_t view_theme_ink(uint32_t ground)
{
    const uint32_t lightness = 2 * (ground >> 16) + 7 * (ground >> 8 & 0xFF) + (ground & 0xFF);
    return lightness > 1280 ? 0x0A0E14 : 0xFFFFFF;
}
