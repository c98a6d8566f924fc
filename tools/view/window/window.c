/* The window: SDL's events go to the view, and the view's canvas to the screen. */
#include <SDL.h>
#include <inttypes.h>
#include <stdio.h>

#include "host/system.h"
#include "view/window/keyboard.h"
#include "view/window/settings.h"

static const double FRAME_SECONDS = 1.0 / 60;
static const double LONGEST_TICK = 0.25;
static const double WATCH_SECONDS = 0.2; /* between looks at the files */

struct window {
    struct view_document *document;
    struct view *view;
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    struct view_keyboard keyboard;
    bool is_stale; /* the screen no longer shows the view as it is */
    bool full_screen;
    bool has_run; /* the source has assembled at least once */
    const atomic_bool *interrupt;
    char title[256];
};

static bool fail_in_sdl(struct i4_error *error, const char *doing)
{
    return i4_fail(error, "cannot %s: %s", doing, SDL_GetError());
}

/* Without a display SDL falls back on a driver that shows nothing, and nobody could close that. */
static bool start_video(struct i4_error *error)
{
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    const char *driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : NULL;
    if (!driver || strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0)
        return i4_fail(error, "there is no display to open a window on; --screenshot, --frames and "
                              "--gif need none");
    return true;
}

/* X11 counts a dense screen in its own small pixels, so the first size is a share of the screen. */
static SDL_Point suit_screen(void)
{
    SDL_Rect screen = {0, 0, VIEW_WIDTH, VIEW_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &screen);
    const double factor =
        fmax(0.8 * fmin((double)screen.w / VIEW_WIDTH, (double)screen.h / VIEW_HEIGHT), 1);
    return (SDL_Point){(int)fmin(VIEW_WIDTH * factor, screen.w),
                       (int)fmin(VIEW_HEIGHT * factor, screen.h)};
}

static bool open_window(struct window *window, const struct view_settings *settings,
                        struct i4_error *error)
{
    if (!start_video(error))
        return false;
    const SDL_Point size = i4_option_value(window->document->request, "size")
                               ? (SDL_Point){settings->width, settings->height}
                               : suit_screen();
    window->handle =
        SDL_CreateWindow("illiac", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x, size.y,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window->handle)
        window->renderer = SDL_CreateRenderer(window->handle, -1, 0);
    if (!window->renderer)
        return fail_in_sdl(error, "open a window");
    SDL_SetWindowMinimumSize(window->handle, VIEW_MIN_WIDTH, VIEW_MIN_HEIGHT);
    view_keyboard_adapt();
    return true;
}

static void close_window(struct window *window)
{
    if (window->renderer)
        SDL_DestroyRenderer(window->renderer);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

/* The canvas has the screen's own pixels, of which there may be several to a unit of the window. */
static bool fit_canvas(struct window *window, struct i4_error *error)
{
    struct view_canvas *canvas = &window->view->canvas;
    int width = 0;
    int height = 0;
    int units = 0;
    SDL_GetRendererOutputSize(window->renderer, &width, &height);
    SDL_GetWindowSize(window->handle, &units, NULL);
    width = SDL_max(width, 1);
    height = SDL_max(height, 1);
    window->view->density = width / fmax(units, 1);
    if (window->texture && width == canvas->width && height == canvas->height)
        return true;
    if (window->texture)
        SDL_DestroyTexture(window->texture);
    window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888,
                                        SDL_TEXTUREACCESS_STREAMING, width, height);
    return window->texture ? view_canvas_resize(canvas, width, height, error)
                           : fail_in_sdl(error, "draw in the window");
}

static void set_title(struct window *window)
{
    struct view *view = window->view;
    char state[64];
    char title[sizeof window->title];
    struct i4_text name = {0};
    i4_text_add_printable(&name, view_file_name(view), strnlen(view_file_name(view), 60));
    if (view->run && !view->player.playing && !view->player.seeking)
        snprintf(state, sizeof state, "%s at step %" PRIu64, view_state_name(view),
                 i4_playback_step(view->run));
    else
        snprintf(state, sizeof state, "%s", view_state_name(view));
    snprintf(title, sizeof title, "%s: %s - illiac", i4_text_string(&name), state);
    view->out_of_memory |= name.failed;
    i4_text_free(&name);
    if (strcmp(title, window->title) != 0)
        SDL_SetWindowTitle(window->handle, memcpy(window->title, title, sizeof title));
}

static bool show(struct window *window, struct i4_error *error)
{
    struct view *view = window->view;
    if (view->full_screen != window->full_screen)
        SDL_SetWindowFullscreen(window->handle,
                                view->full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    window->full_screen = view->full_screen;
    window->is_stale = false;
    if (!fit_canvas(window, error) || !view_draw(view, error))
        return false;
    SDL_UpdateTexture(window->texture, NULL, view->canvas.pixels,
                      view->canvas.width * (int)sizeof *view->canvas.pixels);
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);
    set_title(window);
    window->is_stale = view_document_note_fonts(window->document);
    if (window->is_stale)
        i4_request_flush(window->document->request);
    return true;
}

static struct point in_pixels(const struct view *view, int x, int y)
{
    return (struct point){(x + 0.5) * view->density, (y + 0.5) * view->density};
}

/* True if the picture must be drawn again. */
static bool handle(struct view *view, const SDL_Event *event)
{
    const bool is_left = event->button.button == SDL_BUTTON_LEFT;
    switch (event->type) {
    case SDL_QUIT:
        view->quitting = true;
        return false;
    case SDL_MOUSEMOTION:
        return view_move(view, in_pixels(view, event->motion.x, event->motion.y));
    case SDL_MOUSEBUTTONDOWN:
        if (is_left)
            view_press(view, in_pixels(view, event->button.x, event->button.y));
        return is_left;
    case SDL_MOUSEBUTTONUP:
        if (is_left)
            view_release(view);
        return is_left;
    case SDL_MOUSEWHEEL:
        view_turn_wheel(view, event->wheel.preciseY);
        return true;
    default:
        return event->type == SDL_WINDOWEVENT;
    }
}

/* SDL_WaitEventTimeout is not used. Under X11 it sends itself a message on a second connection,
 * and Xlib ends the process if that message arrives after the window has closed. */
static bool wait_for_event(SDL_Event *event, double seconds)
{
    enum { POLL_MILLISECONDS = 8 };
    const double end = i4_host_seconds() + seconds;
    while (!SDL_PollEvent(event)) {
        const double left = end - i4_host_seconds();
        if (left <= 0)
            return false;
        SDL_Delay((Uint32)fmin(ceil(left * 1000), POLL_MILLISECONDS));
    }
    return true;
}

/* Sleeps until an event comes or the time is up, and handles all that have come. Of a run of
 * movements only the last counts, since each may be a seek. */
static void take_events(struct window *window, double seconds)
{
    SDL_Event event;
    SDL_Event next = {0};
    bool has_one = wait_for_event(&event, seconds);
    while (has_one) {
        has_one = SDL_PollEvent(&next);
        if (!has_one || event.type != SDL_MOUSEMOTION || next.type != SDL_MOUSEMOTION)
            window->is_stale |= view_keyboard_handle(&window->keyboard, window->view, &event) ||
                                handle(window->view, &event);
        event = next;
    }
}

static void read_again(struct window *window)
{
    if (view_document_read(window->document) == I4_EXIT_OK && !window->has_run) {
        window->has_run = true;
        view_settings_apply(window->document);
    }
    i4_request_flush(window->document->request);
    window->is_stale = true;
}

static bool run_window(struct window *window, struct i4_error *error)
{
    struct view *view = window->view;
    double ticked = i4_host_seconds();
    double watched = ticked;
    while (!view->quitting && !atomic_load(window->interrupt)) {
        if (window->is_stale && !show(window, error))
            return false;
        const bool was_busy = view_is_busy(view);
        take_events(window, (was_busy ? ticked + FRAME_SECONDS : watched + WATCH_SECONDS) -
                                i4_host_seconds());
        const double now = i4_host_seconds();
        window->is_stale |= view_is_busy(view);
        view_tick(view, was_busy ? fmin(now - ticked, LONGEST_TICK) : 0);
        ticked = now;
        if (now - watched < WATCH_SECONDS)
            continue;
        watched = now;
        if (view_document_is_stale(window->document))
            read_again(window);
    }
    return true;
}

enum i4_exit view_open_window(struct view_document *document, const struct view_settings *settings)
{
    struct window window = {.document = document, .view = document->view, .is_stale = true};
    struct i4_error error;
    window.interrupt = i4_catch_interrupt();
    window.has_run = window.view->run != NULL;
    if (window.has_run) {
        view_seek(window.view, settings->step);
        window.view->player.playing = i4_option_value(document->request, "play") != NULL;
    }
    const bool ran = open_window(&window, settings, &error) && run_window(&window, &error);
    close_window(&window);
    if (!ran)
        i4_refuse(document->request, "%s", error.message);
    if (atomic_load(window.interrupt))
        return I4_EXIT_INTERRUPTED;
    return ran || (document->status != I4_EXIT_OK && error.kind != I4_ERROR_MEMORY)
               ? document->status
               : I4_EXIT_REFUSED;
}
