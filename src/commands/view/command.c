#include "commands/view/command.h"

static const struct i4_option look_options[] = {
    {"step", "K|end", "begin at the state after K steps", 0},
    {"show", "PLACES", "such as RGR, or A,B,C as matrices (default: what each step writes)", 0},
    {"format", "NAME", "auto (default), float, int or hex", 0},
    {"scene", "NAME", "array, network, matrices, memory (rows by PEs) or auto (default)", 0},
    {"palette", "heat|grey", "of matrices (default: grey if a picture is loaded)", 0},
    {"pe", "K", "the PE to inspect and to zoom in on (default 0)", 0},
    {"zoom", "PERCENT", "of the array, from 100 (default; all of it) to 100000000", 0},
    {"break", "LINE", "set a breakpoint; repeatable", 0},
    {"play", NULL, "start playing at once", 0},
    {"speed", "STEPS", "a second: 0.5, 1 (default), 2, 4, 8, 30, 100, … 100000 or max", 0},
    {"theme", "dark|light", "light suits a projector", 0},
    {"scale", "FACTOR", "of all text and panels, from 0.5 to 3 (default 1)", 0},
    {"size", "WxH", "of the window or picture, 320x240 to 8192x8192 (a picture: 1280x800)", 0},
    {"no-panels", NULL, "give the array the whole width", 0},
    {"bare", NULL, "draw only the array and the instruction, for slides", 0},
    {"no-dimming", NULL, "draw disabled PEs like the others", 0},
    {"history", "SIZE", "memory for going back, beyond the starting state (default 256M)", 0},
    {0},
};

static const struct i4_option picture_options[] = {
    {"screenshot", "OUT.png", "draw one picture and exit; needs no display", 0},
    {"phase", "F", "for a screenshot, the part of the last step that is done, 0 to 1", 0},
    {"frames", "DIR", "draw the run as DIR/00000.png, … and exit; needs no display", 0},
    {"gif", "OUT.gif", "draw the run as one animation, at --speed, and exit", 0},
    {"count", "N", "the most frames to draw, up to 100000 (default 1000)", 0},
    {"every", "K", "steps from one frame to the next (default 1)", 0},
    {"animate", "N", "frames for each step, up to 1000 (default 1; for a GIF, 10)", 0},
    {0},
};

/* illiac-view replaces this function with its own. */
static enum i4_exit refuse(struct i4_request *request)
{
    return i4_refuse(request, "illiac-view is not installed; it is built when SDL2, SDL2_ttf, "
                              "fontconfig and libpng are found. On Debian: apt install libsdl2-dev "
                              "libsdl2-ttf-dev libfontconfig-dev libpng-dev, then "
                              "meson configure -Dview=enabled build, and build again");
}

const struct i4_command i4_view_command = {
    .name = "view",
    .arguments = "FILE",
    .summary = "watch the array run a program, forwards and backwards",
    .details = "In the window, ? lists the keys. The file is read again whenever it is saved.\n"
               "This command starts illiac-view, the only part that needs SDL2.",
    .example = "illiac view sum.asm --step 12 --theme light --screenshot sum.png",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = {look_options, picture_options, i4_machine_options, i4_data_options},
    .run = refuse,
};
