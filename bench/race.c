#include "bench/race.h"

#include "bench/peer.h"
#include "common/base/basics.h"
#include "common/base/text.h"
#include "common/parity/parity.h"

#include <stdio.h>

// A first frame has already built mipmaps, compiled shaders, started threads and touched memory.
static Figure time_frames(const ParitySide *side, const Peer *peer, int32_t frames) {
    double *times = need_made(calloc((size_t)frames, sizeof *times), NULL);
    for (int32_t i = 0; i < frames; i++) {
        rast_error error;
        const double start = now_ms();
        need(side->draw(side->data, &error), &error);
        times[i] = peer ? peer->ms : now_ms() - start;
    }
    const Figure figure = {FIGURE_MEASURED, spread_of(times, (size_t)frames)};
    free(times);
    return figure;
}

static bool still_shows(const rast_target *target, const Snapshot *checked) {
    const rast_buffers now = rast_target_buffers(target);
    const size_t bytes = 4 * snapshot_area(checked);
    return same_bytes(now.pixels, checked->pixels, bytes) &&
           (!now.ids || same_bytes(now.ids, checked->ids, bytes));
}

static Figure time_cpu(Load *load, const Snapshot *checked, int32_t frames) {
    const Figure figure = time_frames(&(ParitySide){load->ctx, load_draw, load}, NULL, frames);
    return still_shows(load->target, checked) ? figure : (Figure){.state = FIGURE_WRONG};
}

// Without OpenGL, the general path on one thread says what is right.
static void race_alone(Row *row, const Track *track, Load *cpu, const Workload *workload,
                       const LoadDesc *desc) {
    rast_error error;
    rast_context *ctx = need_made(
        rast_context_create(&(rast_context_desc){.threads = 1, .no_fast_paths = true}, &error),
        &error);
    Load plain;
    Snapshot right;
    load_open(&plain, ctx, workload, desc);
    need(load_draw(&plain, &error) && snapshot_take(&right, plain.target, &error), &error);
    load_close(&plain);
    rast_context_destroy(ctx);
    need(load_draw(cpu, &error), &error);
    row->figures[COLUMN_OURS] = time_cpu(cpu, &right, track->frames);
    snapshot_free(&right);
}

static void race_gl(Row *row, const Track *track, Load *cpu, const Workload *workload,
                    const LoadDesc *desc) {
    Load load;
    Peer peer;
    load_open(&load, track->gl, workload, desc);
    peer_open(&peer, &GL_PEER, &load);
    const ParitySide sides[] = {{cpu->ctx, load_draw, cpu}, {load.ctx, peer_draw, &peer}};
    Parity parity;
    rast_error error;
    const double start = now_ms();
    need(parity_check(&parity, sides, &error), &error);
    snprintf(row->note, sizeof row->note, "checked in %.0f ms", now_ms() - start);
    if (parity.counts[CAUSE_UNEXPLAINED]) {
        row->figures[COLUMN_OURS].state = row->figures[COLUMN_RIVAL].state = FIGURE_WRONG;
        snprintf(row->note, sizeof row->note, "%zu pixels differ with no cause",
                 parity.counts[CAUSE_UNEXPLAINED]);
    } else {
        const Snapshot *checked = parity.passes.items[parity.passes.count - 1].results;
        row->figures[COLUMN_OURS] = time_cpu(cpu, &checked[SIDE_CPU], track->frames);
        row->figures[COLUMN_RIVAL] = time_frames(&sides[SIDE_GL], &peer, track->frames);
    }
    parity_free(&parity);
    peer_close(&peer);
    load_close(&load);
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
    Load cpu;
    load_open(&cpu, track->cpu, workload, desc);
    (track->gl ? race_gl : race_alone)(row, track, &cpu, workload, desc);
    if (track->pictures) {
        save_picture(&cpu, track->pictures, row->name);
    }
    load_close(&cpu);
}
