/* The view as a value: what it shows, and the user's choices. It knows no window. Events go in,
 * time is passed to it, and it draws on a canvas, so the window, the web page, tests and
 * screenshots all run the same code. It watches a debugger that belongs to the caller. */
#ifndef I4_VIEW_VIEW_H
#define I4_VIEW_VIEW_H

#include <jansson.h>

#include "debug/playback.h"
#include "debug/routes.h"
#include "view/number.h"
#include "view/text.h"
#include "view/theme.h"

enum view_action {
    VIEW_NOTHING,
    VIEW_PLAY,
    VIEW_STEP,
    VIEW_BACK,
    VIEW_RESTART,
    VIEW_END,
    VIEW_STEP_OVER,
    VIEW_CONTINUE, /* to a breakpoint; backwards if the argument is negative */
    VIEW_ASK_STEP,
    VIEW_SKIP, /* the argument is hundredths of the run */
    VIEW_CHANGE_SPEED,
    VIEW_FOLLOW,
    VIEW_SHOW_REGISTER, /* I4_REGISTERS stands for RGD */
    VIEW_SHOW_ROW,
    VIEW_SHOW_NAME, /* the argument is a symbol's number */
    VIEW_CHANGE_PLACE,
    VIEW_SET_FORMAT,
    VIEW_NEXT_FORMAT,
    VIEW_CHOOSE_PE,
    VIEW_TOGGLE_NETWORK,
    VIEW_NEXT_MEMORY_SCENE,
    VIEW_WHY,
    VIEW_GO_TO_WRITER,
    VIEW_TOGGLE_BREAKPOINT, /* the argument is a line, or 0 for the next to run */
    VIEW_ZOOM,              /* in, out, or with 0 to fit */
    VIEW_CHANGE_SCALE,
    VIEW_TOGGLE_DIMMING,
    VIEW_TOGGLE_GREY,
    VIEW_TOGGLE_PANELS,
    VIEW_TOGGLE_REGISTERS,
    VIEW_TOGGLE_THEME,
    VIEW_TOGGLE_FULL_SCREEN,
    VIEW_TOGGLE_HELP,
    VIEW_ESCAPE,
    VIEW_QUIT,
    /* Areas that are dragged, or that the wheel turns. */
    VIEW_TIMELINE,
    VIEW_SPEED,
    VIEW_DIVIDER,
    VIEW_STAGE,
    VIEW_SOURCE,
    VIEW_MEMORY,
};

/* What a press does in a part of the last frame. Later ones lie on top. */
struct view_target {
    struct box box;
    enum view_action action;
    int argument;
};

/* VIEW_AUTO_SCENE suits the step. VIEW_TABLE is memory as rows by PEs. */
enum view_scene {
    VIEW_AUTO_SCENE,
    VIEW_ARRAY,
    VIEW_NETWORK,
    VIEW_TABLE,
    VIEW_MATRICES,
    VIEW_SCENES
};

/* What a frame holds: everything; the instruction and the stage; or the stage alone. */
enum view_layout { VIEW_FULL, VIEW_BARE, VIEW_STAGE_ONLY, VIEW_LAYOUTS };

extern const char *const view_scene_names[VIEW_SCENES];

enum { VIEW_NAME_SIZE = 96, VIEW_MIN_WIDTH = 320, VIEW_MIN_HEIGHT = 240 };
enum { VIEW_MAX_TARGETS = 4096, VIEW_SPEEDS = 12, VIEW_WIDTH = 1280, VIEW_HEIGHT = 800 };
enum { VIEW_BARE_WIDTH = 800, VIEW_BARE_HEIGHT = 640 };

#define VIEW_MIN_SCALE 0.5
#define VIEW_MAX_SCALE 3.0

/* Steps a second; the last is infinite. */
extern const double view_speeds[VIEW_SPEEDS];

struct view_player {
    bool playing;
    bool seeking;
    uint64_t position; /* of the run, when the view last looked */
    int speed;         /* in view_speeds */
    double phase;      /* of the last step's animation; 1 once that is over */
    double owed;       /* the part of a step that is due */
};

struct view_camera {
    double zoom; /* 1 fits the whole */
    double max_zoom;
    struct point centre; /* as shares of the picture's width and height */
    struct box picture;  /* where the last frame put it */
    struct box window;   /* and the part of the stage that it is fitted to */
    uint32_t columns;    /* of the cells in it that stand for PEs; 0 if a click finds none */
    uint32_t rows;
};

enum { VIEW_MAX_MATRICES = 6, VIEW_MAX_TABLE_ROWS = 128, VIEW_SHOW_SIZE = 512 };

/* A place that is drawn in its shape, and where the last frame put it. */
struct view_matrix {
    struct i4_place place;
    struct box window;
    struct box picture;
};

/* The part of the table of rows by PEs that is in sight. */
struct view_table {
    double first_pe;
    double first_row; /* among the rows in use */
    struct box cells;
    struct point pitch;
    uint32_t count;
    uint32_t rows[VIEW_MAX_TABLE_ROWS]; /* I4_NOWHERE for a register */
};

/* A card over the stage: the question "go to which step?", or the answer to "why?". */
struct view_dialog {
    bool asks_step;
    char digits[20];
    struct i4_text why;
    uint64_t written; /* the step that wrote the word, or 0 */
};

struct view_pointer {
    struct point at;
    struct point pressed_at;
    struct view_target held; /* VIEW_NOTHING while the button is up */
    bool dragged;
};

struct view_breakpoints {
    uint32_t *lines;
    size_t count;
    size_t capacity;
};

struct view {
    struct view_canvas canvas;
    const struct view_theme *theme;
    double scale;   /* the user's setting */
    double density; /* pixels to a unit of the window system */

    /* Borrowed. With `run` NULL, the diagnostics say why there is none. */
    const struct i4_source *source;
    const struct i4_diagnostics *diagnostics;
    bool is_ask; /* whatever its name, the source is in that dialect */

    struct i4_playback *run;
    struct i4_routes routes;
    struct view_player player;
    struct view_breakpoints breakpoints;

    struct i4_place place;           /* one row or register, or the words of a shared name */
    bool follows;                    /* the place is whatever the last step wrote */
    char kept_place[VIEW_SHOW_SIZE]; /* its name, from one run to the next */
    bool has_chosen_matrices;        /* kept_place lists them; otherwise they are the program's */
    size_t matrix_count;
    struct view_matrix matrices[VIEW_MAX_MATRICES];
    struct view_table table;
    struct view_dialog dialog;
    enum view_format format;
    enum view_scene scene;
    enum view_layout layout;
    uint32_t pe;
    uint32_t row; /* of the word that was clicked in that PE, or I4_NOWHERE */
    struct view_camera camera;
    bool dims; /* disabled PEs */
    bool grey; /* matrices are drawn as grey pictures */
    bool panels;
    bool prefers_registers; /* to the source, where there is room for only one */
    bool help;
    bool full_screen;
    bool quitting;
    bool out_of_memory;

    double source_width;
    double top_line;    /* of the source; the fraction is left over from the wheel */
    double top_row;     /* of the chosen PE's memory */
    uint32_t first_tab; /* the symbol that the row of names begins with */
    bool reveals_line;  /* the next frame scrolls to the current line */
    bool reveals_row;
    bool reveals_table_row;

    struct view_pointer pointer;
    size_t target_count;
    struct view_target targets[VIEW_MAX_TARGETS];
};

/* ---- view.c ---- */

/* Returns NULL and fills *error on failure. */
struct view *view_new(struct view_font_source fonts, struct i4_error *error);
void view_free(struct view *view);

/* Borrows a debugger, which must outlive view_detach. Choices that still make sense are kept.
 * `setup` may be NULL; see i4_playback_new. */
bool view_attach(struct view *view, struct i4_debugger *debugger, const struct i4_setup *setup,
                 struct i4_error *error);
void view_detach(struct view *view);

/* ---- breakpoints.c ---- */

enum view_setting { VIEW_SET, VIEW_FLIP };

/* Acts on the first line from this one on that has an instruction, and returns it; or 0. */
uint32_t view_set_breakpoint(struct view *view, uint32_t line, enum view_setting setting);
bool view_has_breakpoint(const struct view *view, uint32_t line);

/* After an edit, each goes to the nearest line with its old text, or else keeps its number. */
void view_move_breakpoints(struct view *view, const struct i4_source *from,
                           const struct i4_source *to);

/* Sets them all in a new run. */
void view_restore_breakpoints(struct view *view);

/* ---- places.c ---- */

struct i4_place view_place_of_register(const struct view *view, int number);
struct i4_place view_place_of_row(const struct view *view, uint32_t row);

/* Shows a place written as for --dump, and stops following. One with a shape or several rows is
 * drawn as a matrix, and so are several with commas between them. */
bool view_show(struct view *view, const char *text, struct i4_error *error);

/* Whether the program declares any with MATRIX. */
bool view_has_matrices(const struct view *view);

/* Makes the matrices the program's own again. */
void view_forget_matrices(struct view *view);

/* Moves through the registers, then the rows given out and then the shared names. */
void view_change_place(struct view *view, int by);

/* Shows what the last step wrote, if the view follows the program. A step that wrote nothing leaves
 * the place alone, unless the run has `jumped` to it. */
void view_follow(struct view *view, bool jumped);

/* "RGA", "X+1" or "[7]". Returns out. */
char *view_place_name(const struct view *view, const struct i4_place *place,
                      char out[VIEW_NAME_SIZE]);

/* The name of the place, or the list of matrices that the user chose. */
const char *view_shown_name(const struct view *view, char out[VIEW_NAME_SIZE]);

/* The row of the word that was clicked, or else the place that is shown. */
struct i4_place view_chosen_place(const struct view *view);

enum view_format view_place_format(const struct view *view, const struct i4_place *place);

/* ---- choices.c ---- */

/* Makes one of the user's choices, written as on the command line. The keys are "layout", "theme",
 * "format", "scene", "speed", "scale", "zoom", "dimming" and "palette"; and with a run, "pe" and
 * "show". */
bool view_set(struct view *view, const char *key, const char *value, struct i4_error *error);

/* ---- dialog.c ---- */

/* Traces the word that was clicked, or else the chosen PE's word of the place that is shown. */
void view_ask_why(struct view *view);

/* Gives a key to the question "go to which step?". False for a key that means nothing there. */
bool view_type_step(struct view *view, int32_t code);
void view_close_dialog(struct view *view);

/* ---- describe.c ---- */

/* The position, the timeline, the last instruction and the choices, for a front end that has
 * controls of its own. There must be a run. */
json_t *view_describe(struct view *view);

/* ---- player.c ---- */

/* The leg that is under way at a phase of the animation, and how much of it is done. */
struct view_leg {
    uint32_t index;
    double share;
};

struct view_leg view_leg_at(uint32_t legs, double phase);

/* Call it after anything else has used the debugger. */
void view_sync(struct view *view);

enum view_move_kind {
    VIEW_MOVE_TO,
    VIEW_MOVE_FORWARD,
    VIEW_MOVE_BACK,
    VIEW_MOVE_OVER,
    VIEW_MOVE_ON
};

/* Pauses, and starts one of the debugger's moves: to a step, or by a count of steps. A long one is
 * spread over several ticks. */
void view_start_move(struct view *view, enum view_move_kind kind, uint64_t count);

void view_play(struct view *view, bool playing);
void view_step(struct view *view);

void view_seek(struct view *view, uint64_t step);

/* Goes there now, and extends the timeline by a fixed amount of work: for pictures that must come
 * out the same on every host. */
void view_seek_now(struct view *view, uint64_t step);

/* How long the last step's animation takes while playing. */
double view_step_seconds(struct view *view);

/* Whether steps come slowly enough to be animated. */
bool view_is_slow(const struct view *view);

/* Whether time changes anything. */
bool view_is_busy(const struct view *view);
void view_tick(struct view *view, double seconds);

/* ---- input.c; points are in pixels of the canvas ---- */

void view_act(struct view *view, enum view_action action, int argument);
void view_press(struct view *view, struct point pixel);
void view_release(struct view *view);
void view_turn_wheel(struct view *view, double notches);

/* True if the picture must be drawn again. */
bool view_move(struct view *view, struct point pixel);

/* ---- array.c ---- */

/* The PEs across the picture of the array. */
uint32_t view_array_columns(const struct i4_config *config);

/* ---- frame.c ---- */

/* Fills the canvas, which must have a size. Fails only when out of memory. */
bool view_draw(struct view *view, struct i4_error *error);

/* "paused", "playing", "halted", …. */
const char *view_state_name(const struct view *view);

/* Without its folder. */
const char *view_file_name(const struct view *view);

#endif
