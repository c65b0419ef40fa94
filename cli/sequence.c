// Frames move in batches through three steps. In one round, the calling thread draws a batch (a GL
// context stays on its thread) while the others encode the batch before it, a layer at a time, and
// write the one before that, in order.
#include "cli/sequence.h"

#include "cli/progress.h"
#include "common/base/basics.h"
#include "common/base/cores.h"
#include "common/base/pool.h"

enum { MAX_BATCH_FRAMES = 64, BATCH_BYTES = 64 << 20 };

typedef struct Batch {
    Frame frames[MAX_BATCH_FRAMES];
    size_t count;
} Batch;

typedef struct Sequence {
    const Stage *stage;
    const SequenceDesc *desc;
    size_t batch_frames;
    int32_t drawn, total;
    Batch drawing, encoding, writing;
    atomic_size_t next_task; // of this round: 0 is the writing, and the rest are the encoding
    atomic_bool failed;
    rast_error error; // the first
    Progress progress;
} Sequence;

static void note_failure(Sequence *sequence, const rast_error *error) {
    if (!atomic_exchange(&sequence->failed, true)) {
        sequence->error = *error;
    }
}

static bool draw_batch(Sequence *sequence, rast_error *error) {
    const SequenceDesc *desc = sequence->desc;
    const Stage *stage = sequence->stage;
    Batch *batch = &sequence->drawing;
    while (batch->count < sequence->batch_frames && sequence->drawn < sequence->total) {
        Frame *frame = &batch->frames[batch->count++];
        frame->number = sequence->drawn++;
        frame->time = (float)(desc->start + (double)frame->number / desc->fps);
        const rast_frame moment = {.time = rast_value(frame->time)};
        if (!rast_scene_draw(stage->scene, stage->target, &moment, error) ||
            !frame_capture(frame, &desc->outputs, stage, error)) {
            return false;
        }
    }
    return true;
}

static bool write_batch(Sequence *sequence, rast_error *error) {
    for (size_t i = 0; i < sequence->writing.count; i++) {
        if (!frame_write(&sequence->writing.frames[i], &sequence->desc->outputs, error)) {
            return false;
        }
        progress_step(&sequence->progress);
    }
    return true;
}

static bool run_task(Sequence *sequence, size_t task, rast_error *error) {
    if (task == 0) {
        return write_batch(sequence, error);
    }
    return frame_encode(&sequence->encoding.frames[(task - 1) / LAYER_COUNT],
                        &sequence->desc->outputs, (Layer)((task - 1) % LAYER_COUNT), error);
}

static void run_round(void *data, size_t worker) {
    Sequence *sequence = data;
    const size_t tasks = 1 + sequence->encoding.count * LAYER_COUNT;
    rast_error error;
    bool ok = worker != 0 || draw_batch(sequence, &error);
    for (size_t task; ok && (task = sequence->next_task++) < tasks;) {
        ok = run_task(sequence, task, &error);
    }
    if (!ok) {
        note_failure(sequence, &error);
    }
}

static void advance(Sequence *sequence) {
    for (size_t i = 0; i < sequence->writing.count; i++) {
        frame_free(&sequence->writing.frames[i]);
    }
    sequence->writing = sequence->encoding;
    sequence->encoding = sequence->drawing;
    sequence->drawing = (Batch){0};
    sequence->next_task = 0;
}

static size_t layers_wanted(const Outputs *outputs) {
    size_t count = 0;
    for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
        count += outputs->names[layer] != NULL;
    }
    return count;
}

static void run_rounds(Sequence *sequence, Pool *pool) {
    const size_t layers = layers_wanted(&sequence->desc->outputs);
    for (;;) {
        const size_t workers = (size_t)(sequence->drawn < sequence->total) +
                               sequence->encoding.count * layers + (sequence->writing.count > 0);
        if (workers == 0 || sequence->failed) {
            return;
        }
        rast_error error;
        if (!pool_run(pool, workers, run_round, sequence, &error)) {
            note_failure(sequence, &error);
        }
        advance(sequence);
    }
}

// Two frames a thread even out their different costs, if memory allows.
static size_t batch_frames(const Stage *stage, size_t threads) {
    const rast_buffers size = rast_target_buffers(stage->target);
    const size_t fit = divide_up(BATCH_BYTES, (size_t)size.width * (size_t)size.height * 4);
    return min_size(min_size(2 * threads, fit), MAX_BATCH_FRAMES);
}

bool sequence_run(const Stage *stage, const SequenceDesc *desc, rast_error *error) {
    const size_t threads = thread_count(desc->threads);
    Pool *pool = pool_create(threads, error);
    if (!pool) {
        return false;
    }
    Sequence sequence = {.stage = stage,
                         .desc = desc,
                         .batch_frames = batch_frames(stage, threads),
                         .total = max_i32(desc->outputs.frames, 1)};
    progress_start(&sequence.progress, (size_t)sequence.total, "frames");
    run_rounds(&sequence, pool);
    progress_clear(&sequence.progress);
    pool_destroy(pool);
    // Frees the two batches that a failure leaves on their way.
    advance(&sequence);
    advance(&sequence);
    if (sequence.failed) {
        *error = sequence.error;
    }
    return !sequence.failed;
}
