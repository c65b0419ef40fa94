#include "common/parity/parity.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/draw/watch.h"

#include <stdlib.h>

enum { REPLAY_PIXELS = 1 << 19 }; // at a time, to bound the memory

typedef struct Check {
    Parity *parity;
    const ParitySide *sides;
    size_t pass;     // the number of the one being drawn
    size_t replayed; // and of the one to replay
    Replay replay;
} Check;

static bool fail_unlike(rast_error *error) {
    return fail(error, "the two sides of a parity check must draw the same passes on like targets");
}

static bool draw_watched(Check *check, size_t side, WatchQueue *watch, rast_error *error) {
    const ParitySide *drawer = &check->sides[side];
    const Watcher watcher = {watch, check};
    check->pass = 0;
    context_watch(drawer->ctx, &watcher);
    const bool ok = drawer->draw(drawer->data, error);
    context_watch(drawer->ctx, NULL);
    return ok && (check->pass == check->parity->passes.count || fail_unlike(error));
}

// Drawing both sides

static ParityPass *current_pass(const Check *check, const Queue *queue) {
    ParityPass *pass = check->pass < check->parity->passes.count
                           ? &check->parity->passes.items[check->pass]
                           : NULL;
    return pass && snapshot_fits(&pass->results[SIDE_CPU], queue->target) ? pass : NULL;
}

static bool record(Check *check, size_t side, Backend *backend, const Queue *queue,
                   rast_error *error) {
    ParityPass *pass = &check->parity->passes.items[check->pass];
    if (queue->first && queue->keep) {
        target_initialise(queue->target);
        if (!snapshot_take(&pass->starts[side], queue->target, error)) {
            return false;
        }
    }
    check->pass += queue->last;
    return backend->render(backend, queue, error) &&
           (!queue->last || snapshot_take(&pass->results[side], queue->target, error));
}

static bool watch_cpu(void *data, Backend *backend, const Queue *queue, rast_error *error) {
    Check *check = data;
    if (queue->first && !list_push(&check->parity->passes, (ParityPass){0})) {
        return fail_memory(error);
    }
    return record(check, SIDE_CPU, backend, queue, error);
}

static bool watch_gl(void *data, Backend *backend, const Queue *queue, rast_error *error) {
    Check *check = data;
    const ParityPass *pass = current_pass(check, queue);
    if (!pass || queue->keep != (pass->starts[SIDE_CPU].pixels != NULL)) {
        return fail_unlike(error);
    }
    // The CPU itself snaps to 8 bits.
    check->replay.snap = 1.0 / (1 << clamp_i32(backend->subpixel_bits, 0, 8));
    if (!record(check, SIDE_GL, backend, queue, error)) {
        return false;
    }
    if (queue->last && check->pass < check->parity->passes.count) {
        snapshot_restore(&pass->results[SIDE_CPU], queue->target);
    }
    return true;
}

// Finding causes

// Draws nothing, but leaves each pass's pixels for those that read them.
static bool watch_replay(void *data, Backend *backend, const Queue *queue, rast_error *error) {
    (void)backend;
    Check *check = data;
    const ParityPass *pass = current_pass(check, queue);
    if (!pass) {
        return fail_unlike(error);
    }
    if (check->pass == check->replayed && !replay_queue(&check->replay, queue, error)) {
        return false;
    }
    if (queue->last) {
        snapshot_restore(&pass->results[SIDE_CPU], queue->target);
        check->pass++;
    }
    return true;
}

static bool pixel_differs(const Snapshot results[SIDE_COUNT], size_t pixel) {
    const Snapshot *cpu = &results[SIDE_CPU], *gl = &results[SIDE_GL];
    const float a = snapshot_nearness(cpu, pixel), b = snapshot_nearness(gl, pixel);
    bool differs = snapshot_id(cpu, pixel) != snapshot_id(gl, pixel) ||
                   !signbit(a) != !signbit(b) || !(fabsf(a - b) <= PARITY_DEPTH);
    for (size_t i = 4 * pixel; i < 4 * pixel + 4; i++) {
        differs |= abs(cpu->pixels[i] - gl->pixels[i]) > PARITY_LEVELS;
    }
    return differs;
}

static bool allows_depth(const Allowed *allowed, float nearness) {
    const Span span = span_widen(allowed->nearness, FLOAT_ERROR);
    return signbit(nearness)
               ? allowed->may_be_unwritten
               : allowed->may_be_written && nearness >= span.low && nearness <= span.high;
}

// The model is no copy of the CPU back end, so the CPU has to answer to it too.
static bool allows_both(const Allowed *allowed, const Snapshot results[SIDE_COUNT], size_t pixel) {
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const Snapshot *result = &results[side];
        if (!levels_allow(&allowed->color, result->pixels + 4 * pixel) ||
            !allowed->may_have_id[side] ||
            (result->nearness && !allows_depth(allowed, result->nearness[pixel]))) {
            return false;
        }
    }
    return true;
}

// Judges the replay's pixels, and leaves at the front of `pixels` those that need another.
static size_t take_results(const Replay *replay, ParityPass *pass, uint32_t *pixels) {
    const bool widest = replay->cause == CAUSE_EDGE;
    size_t left = 0;
    for (size_t i = 0; i < replay->pixel_count; i++) {
        const uint32_t pixel = pixels[i];
        const Allowed allowed = replay_result(replay, i);
        const bool explained = allows_both(&allowed, pass->results, pixel);
        if (explained || widest) {
            pass->causes[pixel] = (uint8_t)(explained ? replay->cause : CAUSE_UNEXPLAINED);
        }
        if (widest && !explained && pixel < pass->example) {
            pass->example = pixel;
            pass->example_allowed = allowed;
        }
        if (explained == widest) {
            pixels[left++] = pixel;
        }
    }
    return left;
}

// Rounding explains most pixels. The widest replay comes next, so that a picture that is all wrong
// takes only two replays. The others then find narrower causes for what it explained.
static bool explain_pixels(Check *check, ParityPass *pass, uint32_t *pixels, size_t count,
                           rast_error *error) {
    static const Cause order[] = {CAUSE_ROUNDING, CAUSE_EDGE,   CAUSE_TEXEL, CAUSE_MIP,
                                  CAUSE_SHADER,   CAUSE_CUTOFF, CAUSE_DEPTH};
    Replay *replay = &check->replay;
    replay->pixels = pixels;
    for (size_t i = 0; count > 0 && i < COUNT_OF(order); i++) {
        replay->pixel_count = count;
        replay->cause = order[i];
        if (!draw_watched(check, SIDE_CPU, watch_replay, error)) {
            return false;
        }
        count = take_results(replay, pass, pixels);
    }
    return true;
}

static bool explain_pass(Check *check, ParityPass *pass, rast_error *error) {
    const size_t area = snapshot_area(pass->results);
    pass->example = SIZE_MAX;
    pass->causes = calloc(area, 1);
    uint32_t *pixels = malloc(min_size(area, REPLAY_PIXELS) * sizeof *pixels);
    bool ok = (pass->causes && pixels) || fail_memory(error);
    check->replay.results = pass->results;
    check->replay.starts = pass->starts;
    for (size_t next = 0; ok && next < area;) {
        size_t count = 0;
        for (; next < area && count < REPLAY_PIXELS; next++) {
            if (pixel_differs(pass->results, next)) {
                pixels[count++] = (uint32_t)next;
            }
        }
        ok = explain_pixels(check, pass, pixels, count, error);
    }
    free(pixels);
    return ok;
}

// Counting

static int compare_ids(const void *a, const void *b) {
    const int32_t first = ((const ParityEntity *)a)->id, second = ((const ParityEntity *)b)->id;
    return (first > second) - (first < second);
}

static int compare_blame(const void *a, const void *b) {
    const ParityEntity *first = a, *second = b;
    const size_t x = first->counts[CAUSE_UNEXPLAINED], y = second->counts[CAUSE_UNEXPLAINED];
    if (x != y) {
        return x > y ? -1 : 1;
    }
    return first->total == second->total  ? compare_ids(a, b)
           : first->total > second->total ? -1
                                          : 1;
}

// Leaves one entry for each ID.
static void merge_entities(Parity *parity) {
    ParityEntity *entities = parity->entities.items;
    if (parity->entities.count == 0) {
        return;
    }
    qsort(entities, parity->entities.count, sizeof *entities, compare_ids);
    ParityEntity *kept = entities;
    for (const ParityEntity *next = entities + 1; next < entities + parity->entities.count;
         next++) {
        if (next->id != kept->id) {
            *++kept = *next;
            continue;
        }
        kept->total += next->total;
        for (size_t cause = 0; cause < CAUSE_COUNT; cause++) {
            kept->counts[cause] += next->counts[cause];
        }
    }
    parity->entities.count = (size_t)(kept - entities) + 1;
}

static bool blame(Parity *parity, int32_t id, Cause cause) {
    const size_t count = parity->entities.count;
    if (count == 0 || parity->entities.items[count - 1].id != id) {
        if (count == parity->entities.capacity) {
            merge_entities(parity);
            if (!list_reserve(&parity->entities, parity->entities.count + 1024)) {
                return false;
            }
        }
        parity->entities.items[parity->entities.count++] = (ParityEntity){.id = id};
    }
    ParityEntity *entity = &parity->entities.items[parity->entities.count - 1];
    entity->counts[cause]++;
    entity->total++;
    return true;
}

static bool count_pass(Parity *parity, ParityPass *pass) {
    for (size_t pixel = 0; pixel < snapshot_area(pass->results); pixel++) {
        const Cause cause = pass->causes[pixel];
        pass->counts[cause]++;
        parity->counts[cause]++;
        if (cause == CAUSE_NONE) {
            continue;
        }
        const int32_t cpu = snapshot_id(&pass->results[SIDE_CPU], pixel);
        const int32_t gl = snapshot_id(&pass->results[SIDE_GL], pixel);
        if (((cpu == gl || cpu != RAST_NO_ID) && !blame(parity, cpu, cause)) ||
            (cpu != gl && gl != RAST_NO_ID && !blame(parity, gl, cause))) {
            return false;
        }
    }
    return true;
}

bool parity_check(Parity *parity, const ParitySide sides[SIDE_COUNT], rast_error *error) {
    *parity = (Parity){0};
    Check check = {.parity = parity, .sides = sides};
    bool ok = draw_watched(&check, SIDE_CPU, watch_cpu, error) &&
              draw_watched(&check, SIDE_GL, watch_gl, error);
    for (; ok && check.replayed < parity->passes.count; check.replayed++) {
        ParityPass *pass = &parity->passes.items[check.replayed];
        ok = explain_pass(&check, pass, error) && (count_pass(parity, pass) || fail_memory(error));
    }
    replay_free(&check.replay);
    merge_entities(parity);
    if (parity->entities.count > 0) {
        qsort(parity->entities.items, parity->entities.count, sizeof(ParityEntity), compare_blame);
    }
    return ok;
}

void parity_free(Parity *parity) {
    for (size_t i = 0; i < parity->passes.count; i++) {
        ParityPass *pass = &parity->passes.items[i];
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            snapshot_free(&pass->results[side]);
            snapshot_free(&pass->starts[side]);
        }
        free(pass->causes);
    }
    free(parity->passes.items);
    free(parity->entities.items);
    *parity = (Parity){0};
}
