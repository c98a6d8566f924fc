/* The time that the view takes to step and to draw a frame. It fails if a frame at the default size
 * of 64 or 65,536 PEs would miss a 60 Hz screen. */
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "host/system.h"
#include "view/view.h"
#include "view/window/font.h"

enum { FRAMES = 120, FRAMES_A_STEP = 10 };

static const double BUDGET = 0.016;

/* Arithmetic, a mask and routes, on values that differ from PE to PE. */
static const char source[] = "X: FILL sin(PE * 0.37) * 100\n"
                             "AGAIN: LDA X ; the field\n"
                             "  RTL $A, 11\n"
                             "  IAG =-50\n"
                             "  WHERE I\n"
                             "  ADRN $R\n"
                             "  MLRN =0.7\n"
                             "  STA X\n"
                             "  GRID $A, 1, 0\n"
                             "  ENDWHERE\n"
                             "  JUMP AGAIN\n";

/* The stage has three matrices of a million words each, or their 3,000 rows. */
static const char matrices[] = "MEMORY 65536\n"
                               "A: MATRIX 1000, 1000\nB: MATRIX 1000, 1000\nC: MATRIX 1000, 1000\n"
                               "  LDA $PE\n  FLT\nAGAIN: LIT(0) 1, 3 * extent(A) - 1, 0\n"
                               "ROW: ADRN =1\n  STA A(0)\n  TXLTM(0) ,ROW\n  JUMP AGAIN\n";

enum { FILLED_STEP = 9000 };

struct scene {
    const char *pes;
    const char *network;
    int density;
    bool is_required;
    const char *memory_scene; /* or NULL */
};

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Every frame is in the midst of an animation, and each tenth takes a step as well. */
static bool time_frames(struct view *view, const struct scene *scene, double seconds[FRAMES],
                        struct i4_error *error)
{
    if (!view_set(view, "scene", scene->memory_scene ? scene->memory_scene : "auto", error))
        return false;
    view_seek_now(view, scene->memory_scene ? FILLED_STEP : 20);
    for (int frame = 0; frame < FRAMES; frame++) {
        const double start = i4_host_seconds();
        if (frame % FRAMES_A_STEP == 0)
            view_step(view);
        view->player.phase = (frame % FRAMES_A_STEP + 0.5) / FRAMES_A_STEP;
        if (!view_draw(view, error))
            return false;
        seconds[frame] = i4_host_seconds() - start;
    }
    qsort(seconds, FRAMES, sizeof *seconds, compare);
    return true;
}

static bool measure(struct view *view, const struct scene *scene, double seconds[FRAMES],
                    struct i4_error *error)
{
    struct i4_setup setup = {0};
    struct i4_diagnostics diagnostics = {0};
    struct i4_text text = {0};
    struct i4_program *program = NULL;
    i4_text_add(&text, scene->memory_scene ? matrices : source);
    if (i4_setup_set(&setup, "pes", scene->pes, error) &&
        i4_setup_set(&setup, "net", scene->network, error))
        program = i4_setup_program_from(&setup, "bench.asm", &text, &diagnostics, error);
    struct i4_machine *machine =
        program ? i4_setup_machine(&setup, program, &diagnostics, error) : NULL;
    const struct i4_history_options history = {.bytes = I4_DEFAULT_HISTORY};
    struct i4_debugger *debugger =
        machine ? i4_debugger_new(machine, FILLED_STEP + 200, &history, error) : NULL;
    const bool measured = debugger && view_attach(view, debugger, &setup, error) &&
                          view_canvas_resize(&view->canvas, VIEW_WIDTH * scene->density,
                                             VIEW_HEIGHT * scene->density, error) &&
                          time_frames(view, scene, seconds, error);
    view_detach(view);
    i4_debugger_free(debugger);
    i4_machine_free(machine);
    i4_program_free(program);
    i4_text_free(&text);
    i4_diagnostics_free(&diagnostics);
    i4_setup_free(&setup);
    return measured;
}

int main(void)
{
    static const struct scene scenes[] = {
        {"64", "illiac", 1, true, NULL},          {"64", "omega", 1, false, NULL},
        {"1024", "illiac", 1, false, NULL},       {"1024", "omega", 1, false, NULL},
        {"65536", "illiac", 1, true, NULL},       {"64", "illiac", 2, false, NULL},
        {"65536", "illiac", 2, false, NULL},      {"1048576", "illiac", 1, false, NULL},
        {"1024", "illiac", 1, false, "matrices"}, {"1024", "illiac", 1, false, "memory"},
    };
    struct i4_error error;
    struct view_system_fonts *fonts = view_system_fonts_new(&error);
    struct view *view = fonts ? view_new(view_system_fonts_source(fonts), &error) : NULL;
    bool measured = view != NULL;
    bool in_time = true;
    printf("| PEs | Shown | Pixels | Median | 95th percentile | Slowest "
           "|\n|--:|---|---|--:|--:|--:|\n");
    for (size_t i = 0; measured && i < I4_COUNT(scenes); i++) {
        const struct scene *scene = &scenes[i];
        double seconds[FRAMES];
        measured = measure(view, scene, seconds, &error);
        if (!measured)
            break;
        const double usual_worst = seconds[FRAMES * 95 / 100];
        printf("| %s | %s | %d × %d | %.1f ms | %.1f ms | %.1f ms |\n", scene->pes,
               scene->memory_scene ? scene->memory_scene : scene->network, view->canvas.width,
               view->canvas.height, 1e3 * seconds[FRAMES / 2], 1e3 * usual_worst,
               1e3 * seconds[FRAMES - 1]);
        in_time &= !scene->is_required || usual_worst < BUDGET;
    }
    if (!measured)
        fprintf(stderr, "%s\n", error.message);
    view_free(view);
    view_system_fonts_free(fonts);
    return measured && in_time ? EXIT_SUCCESS : EXIT_FAILURE;
}
