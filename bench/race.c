#include "bench/race.h"

#include "bench/peer.h"
#include "common/base/basics.h"
#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/parity/parity.h"

#include <stdio.h>
#include <stdlib.h>

enum { FEWEST_FRAMES = 3, MOST_FRAMES = 61, ENOUGH_MS = 333 };

Figure time_work(Work *work, void *data, const double *own_ms, int32_t frames) {
    const size_t most = frames ? (size_t)frames : MOST_FRAMES,
                 fewest = frames ? most : FEWEST_FRAMES;
    double *times = need_made(calloc(most, sizeof *times), NULL);
    const double deadline = now_ms() + ENOUGH_MS;
    size_t count = 0;
    while (count < fewest || (count < most && now_ms() < deadline)) {
        rast_error error;
        const double start = now_ms();
        need(work(data, &error), &error);
        times[count++] = own_ms ? *own_ms : now_ms() - start;
    }
    const Figure figure = {FIGURE_MEASURED, spread_of(times, count)};
    free(times);
    return figure;
}

// Checking pictures

bool looks_alike(const uint8_t *a, const uint8_t *b, int32_t width, int32_t height,
                 int32_t levels) {
    enum { BLOCK = 32 };
    int64_t total = 0;
    for (int32_t top = 0; top < height; top += BLOCK) {
        for (int32_t left = 0; left < width; left += BLOCK) {
            int32_t sums[4] = {0};
            for (int32_t y = top; y < min_i32(top + BLOCK, height); y++) {
                const size_t row = 4 * (size_t)y * (size_t)width;
                for (int32_t i = 4 * left; i < 4 * min_i32(left + BLOCK, width); i++) {
                    sums[i % 4] += a[row + (size_t)i] - b[row + (size_t)i];
                }
            }
            total += abs(sums[0]) + abs(sums[1]) + abs(sums[2]);
        }
    }
    return total <= (int64_t)levels * 3 * width * height;
}

// The last frame that was timed has to be the one that was checked. Only a peer's frame of several
// passes may differ a little, since parity gave its later passes the CPU's pixels to read.
static Figure time_checked(Load *load, Peer *peer, const Snapshot *checked, int32_t frames) {
    const Figure figure = peer ? time_work(peer_draw, peer, &peer->ms, frames)
                               : time_work(load_draw, load, NULL, frames);
    const rast_buffers now = rast_target_buffers(load->target);
    const size_t bytes = 4 * snapshot_area(checked);
    const bool same =
        peer && load->offscreen.target
            ? looks_alike(now.pixels, checked->pixels, now.width, now.height, LEVELS_FOR_GL)
            : same_bytes(now.pixels, checked->pixels, bytes) &&
                  (!now.ids || same_bytes(now.ids, checked->ids, bytes));
    return same ? figure : WRONG_FIGURE;
}

// Racing

typedef struct Race {
    Row *row;
    const Track *track;
    const Workload *workload;
    const LoadDesc *desc;
    Load cpu;
} Race;

// Without OpenGL, the general path on one thread says what is right.
static void race_alone(Race *race) {
    const rast_context_desc general = {.threads = 1, .no_fast_paths = true};
    rast_error error;
    rast_context *ctx = need_made(rast_context_create(&general, &error), &error);
    Load plain;
    Snapshot right;
    load_open(&plain, ctx, race->workload, race->desc);
    need(load_draw(&plain, &error) && snapshot_take(&right, plain.target, &error), &error);
    load_close(&plain);
    rast_context_destroy(ctx);

    need(load_draw(&race->cpu, &error), &error);
    race->row->figures[COLUMN_OURS] = time_checked(&race->cpu, NULL, &right, race->track->frames);
    snapshot_free(&right);
}

// Parity cannot say which side is at fault, so a difference with no cause costs both their times.
static void judge(Race *race, const Parity *parity, Peer *peer, const char *rival) {
    Row *row = race->row;
    Figure *ours = &row->figures[COLUMN_OURS], *best = &row->figures[COLUMN_RIVAL];
    if (parity->counts[CAUSE_UNEXPLAINED]) {
        *ours = *best = WRONG_FIGURE;
        row->rival = rival;
        snprintf(row->note, sizeof row->note, "%zu pixels differ with no cause",
                 parity->counts[CAUSE_UNEXPLAINED]);
        return;
    }
    const Snapshot *checked = parity->passes.items[parity->passes.count - 1].results;
    const int32_t frames = race->track->frames;
    if (ours->state == FIGURE_NONE) {
        *ours = time_checked(&race->cpu, NULL, &checked[SIDE_CPU], frames);
    }
    const Figure figure = time_checked(peer->load, peer, &checked[SIDE_GL], frames);
    // A wrong figure has a median of 0, so it stays.
    if (best->state == FIGURE_NONE || figure.spread.median < best->spread.median) {
        *best = figure;
        row->rival = rival;
    }
}

static void race_gl(Race *race, const PeerKind *kind, const char *rival) {
    Load load;
    Peer peer;
    load_open(&load, race->track->gl, race->workload, race->desc);
    peer_open(&peer, kind, &load);
    const ParitySide sides[] = {{race->cpu.ctx, load_draw, &race->cpu},
                                {load.ctx, peer_draw, &peer}};
    Parity parity;
    rast_error error;
    if (parity_check(&parity, sides, &error)) {
        judge(race, &parity, &peer, rival);
    } else {
        need(error.status == RAST_ERROR_UNSUPPORTED, &error);
        if (kind == &GL_PEER) {
            snprintf(race->row->note, sizeof race->row->note, "%.90s", error.message);
        }
    }
    parity_free(&parity);
    peer_close(&peer);
    load_close(&load);
}

// SDL draws over the CPU's picture, so it goes last.
static void race_sdl(Race *race) {
    Peer peer;
    Snapshot right;
    rast_error error;
    need(snapshot_take(&right, race->cpu.target, &error), &error);
    peer_open(&peer, &SDL_PEER, &race->cpu);
    if (peer_draw(&peer, &error)) {
        const uint8_t *pixels = rast_target_buffers(race->cpu.target).pixels;
        race->row->figures[COLUMN_SDL] =
            looks_alike(pixels, right.pixels, right.width, right.height, LEVELS_FOR_SDL)
                ? time_work(peer_draw, &peer, &peer.ms, race->track->frames)
                : WRONG_FIGURE;
    } else {
        need(error.status == RAST_ERROR_UNSUPPORTED, &error);
    }
    peer_close(&peer);
    snapshot_free(&right);
}

static void save_picture(const Load *load, const char *folder, const char *name) {
    Text path = {0};
    rast_error error;
    text_add(&path, "%s/%s.png", folder, name);
    need(!path.failed, NULL);
    need(rast_target_save_png(load->target, text_string(&path), &error), &error);
    text_free(&path);
}

void race(Row *row, const Track *track, const Workload *workload, const LoadDesc *desc) {
    Race race = {.row = row, .track = track, .workload = workload, .desc = desc};
    load_open(&race.cpu, track->cpu, workload, desc);
    if (track->gl) {
        race_gl(&race, &GL_PEER, "GL");
        race_gl(&race, &LEAN_GL_PEER, "GL, lean");
    }
    if (row->figures[COLUMN_OURS].state == FIGURE_NONE) {
        race_alone(&race);
    }
    if (track->pictures) {
        save_picture(&race.cpu, track->pictures, row->name);
    }
    if (track->gl) {
        race_sdl(&race);
    }
    load_close(&race.cpu);
}
