/* Time: playing, seeking and the pace of the animation. */
#include "view/view.h"

const double view_speeds[VIEW_SPEEDS] = {0.5, 1, 2, 4, 8, 30, 100, 300, 1e3, 1e4, 1e5, INFINITY};

static const double FASTEST_ANIMATED = 8;

/* In seconds: the work of one tick, the looking ahead after a file is opened, and the animation of
 * a step taken by hand. */
static const double WORK_PER_TICK = 0.012;
static const double SCOUTING = 3;
static const double MANUAL_STEP = 0.8;

/* In PE-steps; a step has a cost of its own besides. */
enum { FIXED_SCOUTING = 1 << 28, STEP_COST = 64 };

bool view_is_slow(const struct view *view)
{
    const struct view_player *player = &view->player;
    return !player->seeking && (!player->playing || view_speeds[player->speed] <= FASTEST_ANIMATED);
}

struct view_leg view_leg_at(uint32_t legs, double phase)
{
    /* The first tenth is the broadcast's, and the last lets the eye rest. */
    const double done = clamp((phase - 0.1) / 0.8, 0, 1) * legs;
    const uint32_t index = done < legs ? (uint32_t)done : legs - (legs > 0);
    return (struct view_leg){index, done - index};
}

/* Whether the last move ended for some other reason than that it had gone far enough. */
static bool was_stopped(const struct i4_playback *run)
{
    return run->debugger->event == I4_EVENT_POINT || i4_playback_is_over(run);
}

static void arrive(struct view *view, double phase)
{
    i4_playback_update(view->run);
    view->player.playing &= !was_stopped(view->run);
    view->player.phase = view->run->effect->instruction ? phase : 1;
    view->player.position = i4_playback_position(view->run);
    view->reveals_line = view->reveals_row = view->reveals_table_row = true;
    view_close_dialog(view);
    view_follow(view, phase == 1);
}

/* A move of one step forwards is animated. */
static void arrive_from_last_position(struct view *view)
{
    const bool is_next = i4_playback_position(view->run) == view->player.position + 1;
    arrive(view, is_next && view_is_slow(view) ? 0 : 1);
}

void view_sync(struct view *view)
{
    const struct i4_playback *run = view->run;
    if (i4_playback_position(run) == view->player.position &&
        run->revision == i4_history_revision(run->debugger->history)) {
        i4_playback_update(view->run);
        return;
    }
    view->player.playing = view->player.seeking = false;
    arrive_from_last_position(view);
}

/* Starts or resumes a move, and works on it for so long. Gives true if it has ended. */
static bool move(struct view *view, enum view_move_kind kind, uint64_t count, double seconds)
{
    struct i4_debugger *debugger = view->run->debugger;
    const double own_limit = debugger->max_seconds;
    debugger->max_seconds = seconds;
    if (kind == VIEW_MOVE_TO)
        i4_debugger_goto(debugger, count);
    else if (kind == VIEW_MOVE_FORWARD)
        i4_debugger_forward(debugger, count);
    else if (kind == VIEW_MOVE_BACK)
        i4_debugger_back(debugger, count);
    else if (kind == VIEW_MOVE_OVER)
        i4_debugger_next(debugger);
    else
        i4_debugger_resume(debugger);
    debugger->max_seconds = own_limit;
    return debugger->event != I4_EVENT_INTERRUPTED;
}

static void take_step(struct view *view)
{
    move(view, VIEW_MOVE_FORWARD, 1, 0);
    arrive(view, 0);
}

void view_step(struct view *view)
{
    view->player.playing = view->player.seeking = false;
    if (!i4_playback_is_over(view->run))
        take_step(view);
}

void view_start_move(struct view *view, enum view_move_kind kind, uint64_t count)
{
    view->player.playing = false;
    view->player.seeking = !move(view, kind, count, WORK_PER_TICK);
    if (kind == VIEW_MOVE_OVER)
        arrive_from_last_position(view);
    else
        arrive(view, 1);
}

void view_seek(struct view *view, uint64_t step)
{
    view_start_move(view, VIEW_MOVE_TO, step);
}

void view_seek_now(struct view *view, uint64_t step)
{
    i4_playback_scout(view->run, FIXED_SCOUTING / (view->run->machine->config.pes + STEP_COST),
                      INFINITY);
    i4_playback_stop_scout(view->run);
    view->player.seeking = false;
    move(view, VIEW_MOVE_TO, step, 0);
    arrive(view, 1);
}

void view_play(struct view *view, bool playing)
{
    if (playing && i4_playback_is_over(view->run))
        view_seek(view, 0);
    view->player.seeking = false;
    view->player.playing = playing && !i4_playback_is_over(view->run);
    view->player.owed = 0;
}

bool view_is_busy(const struct view *view)
{
    const struct view_player *player = &view->player;
    return view->run &&
           (player->playing || player->seeking || player->phase < 1 || view->run->scout);
}

/* A step of several hops, passes or bank cycles takes longer, though not in proportion. */
double view_step_seconds(struct view *view)
{
    const struct i4_step *effect = view->run->effect;
    view->out_of_memory |= !i4_routes_update(&view->routes, effect);
    const double legs = effect->shares ? effect->bank_cycles : view->routes.legs;
    const double stretch = view->routes.plan ? 2 * sqrt(legs) : 1.4 * sqrt(legs);
    return clamp(stretch, 1, 8) / fmin(view_speeds[view->player.speed], FASTEST_ANIMATED);
}

/* A step taken by hand is never too quick to follow. */
static double animation_seconds(struct view *view)
{
    const double speed = fmin(view_speeds[view->player.speed], FASTEST_ANIMATED);
    return view_step_seconds(view) * (view->player.playing ? 1 : MANUAL_STEP * fmax(1, speed / 2));
}

static void play_fast(struct view *view, double seconds)
{
    struct view_player *player = &view->player;
    player->owed = fmin(player->owed + seconds * view_speeds[player->speed], 1e15);
    const uint64_t steps = (uint64_t)player->owed;
    player->owed -= (double)steps;
    if (steps == 0)
        return;
    move(view, VIEW_MOVE_FORWARD, steps, WORK_PER_TICK);
    arrive(view, 1);
}

static void look_ahead(struct view *view)
{
    i4_playback_scout(view->run, UINT64_MAX, WORK_PER_TICK);
    if (view->run->scout_seconds > SCOUTING || view->run->debugger->max_steps == 0)
        i4_playback_stop_scout(view->run);
}

void view_tick(struct view *view, double seconds)
{
    struct view_player *player = &view->player;
    if (!view_is_busy(view))
        return;
    if (view->run->scout)
        look_ahead(view);
    if (player->seeking)
        view_start_move(view, VIEW_MOVE_ON, 0);
    else if (!view_is_slow(view))
        play_fast(view, seconds);
    else if (player->phase < 1)
        player->phase = fmin(player->phase + seconds / animation_seconds(view), 1);
    else if (player->playing)
        take_step(view);
}
