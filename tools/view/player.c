/* Time: playing, seeking and the pace of the animation. */
#include "base/host.h"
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

static void arrive(struct view *view, double phase)
{
    const struct view_run *run = view->run;
    view->player.playing &= run->stop == I4_STOP_BUDGET && !view_run_is_over(run);
    view->player.phase = run->effect.instruction ? phase : 1;
    view->reveals_line = view->reveals_row = true;
    view_follow(view, phase == 1);
}

static void take_step(struct view *view)
{
    view_run_play(view->run, view_run_step(view->run) + 1, 0);
    arrive(view, 0);
}

void view_step(struct view *view)
{
    view->player.playing = view->player.seeking = false;
    if (!view_run_is_over(view->run))
        take_step(view);
}

static void go_on_seeking(struct view *view, double seconds)
{
    view->player.seeking = !view_run_seek(view->run, view->player.goal, seconds);
    arrive(view, 1);
}

void view_seek(struct view *view, uint64_t step)
{
    view->player.playing = false;
    view->player.goal = step;
    go_on_seeking(view, WORK_PER_TICK);
}

void view_seek_now(struct view *view, uint64_t step)
{
    view_run_scout(view->run, FIXED_SCOUTING / (view->run->machine->config.pes + STEP_COST),
                   INFINITY);
    view_run_dismiss_scout(view->run);
    view->player.goal = step;
    go_on_seeking(view, INFINITY);
}

void view_play(struct view *view, bool playing)
{
    if (playing && view_run_is_over(view->run))
        view_seek(view, 0);
    view->player.seeking = false;
    view->player.playing = playing && !view_run_is_over(view->run);
    view->player.owed = 0;
}

bool view_is_busy(const struct view *view)
{
    const struct view_player *player = &view->player;
    return view->run &&
           (player->playing || player->seeking || player->phase < 1 || view->run->scout);
}

/* A step of several hops, passes or bank cycles takes longer, though not in proportion. */
static double animation_seconds(struct view *view)
{
    const struct view_effect *effect = &view->run->effect;
    view->out_of_memory |= !view_traffic_update(&view->traffic, view->run);
    const double legs = effect->shares ? effect->bank_cycles : view->traffic.legs;
    const double stretch = view->traffic.plan ? 2 * sqrt(legs) : 1.4 * sqrt(legs);
    const double step = 1 / view_speeds[view->player.speed];
    return (view->player.playing ? step : MANUAL_STEP * fmax(step, 0.5)) * clamp(stretch, 1, 8);
}

static void play_fast(struct view *view, double seconds)
{
    struct view_player *player = &view->player;
    const uint64_t step = view_run_step(view->run);
    player->owed = fmin(player->owed + seconds * view_speeds[player->speed], 1e15);
    const uint64_t steps = (uint64_t)player->owed;
    player->owed -= (double)steps;
    if (steps == 0)
        return;
    view_run_play(view->run, step + steps, WORK_PER_TICK);
    arrive(view, 1);
}

static void look_ahead(struct view *view)
{
    const double start = i4_host_seconds();
    view_run_scout(view->run, UINT64_MAX, WORK_PER_TICK);
    view->player.scouted += i4_host_seconds() - start;
    if (view->player.scouted > SCOUTING)
        view_run_dismiss_scout(view->run);
}

void view_tick(struct view *view, double seconds)
{
    struct view_player *player = &view->player;
    if (!view_is_busy(view))
        return;
    if (view->run->scout)
        look_ahead(view);
    if (player->seeking)
        go_on_seeking(view, 2 * WORK_PER_TICK);
    else if (!view_is_slow(view))
        play_fast(view, seconds);
    else if (player->phase < 1)
        player->phase = fmin(player->phase + seconds / animation_seconds(view), 1);
    else if (player->playing)
        take_step(view);
}
