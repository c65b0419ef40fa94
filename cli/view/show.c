#include "cli/view/show.h"

#include "cli/labels.h"
#include "common/compare/paint.h"
#include "common/image/buffers.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

// What any driver may differ by: yellow in the difference, where more is red.
enum { ROUNDING_LEVELS = 4 };

// An editor may save by renaming a new file into place, so the inode counts too.
static uint64_t files_version(const rast_scene *scene) {
    const rast_scene_info *info = rast_scene_describe(scene);
    uint64_t version = 0;
    for (size_t i = 0; i < info->file_count; i++) {
        struct stat status = {0};
        stat(info->files[i], &status);
        const uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size,
                                  (uint64_t)status.st_mtim.tv_sec,
                                  (uint64_t)status.st_mtim.tv_nsec};
        for (size_t k = 0; k < COUNT_OF(facts); k++) {
            version = (version + facts[k]) * UINT64_C(0x9e3779b97f4a7c15);
        }
    }
    return version;
}

bool show_open(Show *show, const char *path, const StageDesc *desc, rast_error *error) {
    *show = (Show){.path = path, .desc = *desc};
    show->desc.ids = show->desc.depth = true;
    if (!stage_open(&show->cpu, path, &show->desc, error)) {
        return false;
    }
    show->version = files_version(show->cpu.scene);
    return true;
}

void show_close(Show *show) {
    stage_close(&show->cpu);
    stage_close(&show->gl);
    rast_image_free(&show->picture);
    free(show->ids);
    text_free(&show->note);
}

bool show_is_stale(const Show *show) {
    return files_version(show->cpu.scene) != show->version;
}

bool show_reload(Show *show, rast_error *error) {
    show->version = files_version(show->cpu.scene);
    Stage fresh;
    if (!stage_open(&fresh, show->path, &show->desc, error)) {
        return false;
    }
    if (!rast_scene_draw(fresh.scene, fresh.target, NULL, error)) {
        stage_close(&fresh);
        return false;
    }
    // A file that changed while it was being read must be read once more.
    show->version = files_version(fresh.scene) + show_is_stale(show);
    stage_close(&show->cpu);
    stage_close(&show->gl);
    show->cpu = fresh;
    return true;
}

static bool draw_stage(Show *show, rast_backend backend, Size size, const rast_frame *frame,
                       rast_error *error) {
    Stage *stage = backend == RAST_BACKEND_GL ? &show->gl : &show->cpu;
    StageDesc desc = show->desc;
    desc.context.backend = backend;
    if (!stage->scene && !stage_open(stage, show->path, &desc, error)) {
        return false;
    }
    const rast_buffers now = rast_target_buffers(stage->target);
    desc.size = size;
    if (size.width && (size.width != now.width || size.height != now.height) &&
        !stage_resize(stage, &desc, error)) {
        return false;
    }
    return rast_scene_draw(stage->scene, stage->target, frame, error);
}

// From white at the nearest to dark grey at the farthest, and black where there is nothing.
static bool paint_depth(rast_image *image, Text *note, const rast_target *target,
                        rast_error *error) {
    const rast_buffers size = rast_target_buffers(target);
    const size_t count = (size_t)size.width * (size_t)size.height;
    float *distances = malloc(count * sizeof *distances);
    *image = (rast_image){size.width, size.height, (uint8_t *)distances}; // painted in place
    if (!distances || !rast_target_read_depth(target, distances, error)) {
        return fail_memory(error);
    }
    float nearest = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        nearest = distances[i] < nearest ? distances[i] : nearest;
        farthest = distances[i] > farthest && isfinite(distances[i]) ? distances[i] : farthest;
    }
    for (size_t i = 0; i < count; i++) {
        const float share = saturate((distances[i] - nearest) / (farthest - nearest));
        const uint8_t grey = isfinite(distances[i]) ? (uint8_t)(255 - 207 * share) : 0;
        memcpy(&distances[i], (const uint8_t[]){grey, grey, grey, 255}, 4);
    }
    text_add(note, nearest <= farthest ? "from %g to %g" : "none was written", nearest, farthest);
    return true;
}

static bool paint_difference(rast_image *image, Text *note, const Show *show, rast_error *error) {
    const rast_target *targets[2] = {show->cpu.target, show->gl.target};
    rast_image colors[2] = {0};
    Picture pictures[2];
    bool ok = true;
    for (size_t i = 0; i < 2; i++) {
        ok = ok && image_from_target(&colors[i], targets[i], error);
        pictures[i] = (Picture){colors[i].width, colors[i].height, colors[i].pixels,
                                .ids = rast_target_buffers(targets[i]).ids};
    }
    Difference difference;
    if (ok && (ok = difference_find(&difference, &pictures[0], &pictures[1],
                                    &(Tolerance){.levels = ROUNDING_LEVELS}, error))) {
        const Picture *larger = larger_picture(&pictures[0], &pictures[1]);
        *image = (rast_image){larger->width, larger->height,
                              difference_paint(&difference, &pictures[0], &pictures[1])};
        text_add(note, "%zu pixels by over %d levels or in ID, %zu by less", difference.differing,
                 ROUNDING_LEVELS, difference.tolerated);
        difference_free(&difference);
        ok = image->pixels || fail_memory(error);
    }
    rast_image_free(&colors[0]);
    rast_image_free(&colors[1]);
    return ok;
}

static bool paint_mode(rast_image *image, Text *note, const Show *show, Mode mode,
                       rast_error *error) {
    switch (mode) {
    case MODE_IDS: return image_from_id_colors(image, show->cpu.target, error);
    case MODE_DEPTH: return paint_depth(image, note, show->cpu.target, error);
    case MODE_DIFFERENCE: return paint_difference(image, note, show, error);
    case MODE_GL:
        text_add(note, "%s", rast_context_describe(show->gl.ctx));
        return image_from_target(image, show->gl.target, error);
    default: return image_from_target(image, show->cpu.target, error);
    }
}

// The CPU draws in every mode, since a click is explained there.
bool show_draw(Show *show, Mode mode, Size size, const rast_frame *frame, rast_error *error) {
    if (!draw_stage(show, RAST_BACKEND_CPU, size, frame, error)) {
        return false;
    }
    const rast_buffers cpu = rast_target_buffers(show->cpu.target);
    if (mode >= MODE_GL &&
        !draw_stage(show, RAST_BACKEND_GL, (Size){cpu.width, cpu.height}, frame, error)) {
        return false;
    }
    const size_t bytes = (size_t)cpu.width * (size_t)cpu.height * sizeof(int32_t);
    rast_image picture = {0};
    Text note = {0};
    int32_t *ids = paint_mode(&picture, &note, show, mode, error)
                       ? realloc(show->ids, max_size(bytes, 1))
                       : NULL;
    if (!ids) {
        rast_image_free(&picture);
        text_free(&note);
        return fail_memory(error);
    }
    show->ids =
        memcpy(ids, mode == MODE_GL ? rast_target_buffers(show->gl.target).ids : cpu.ids, bytes);
    rast_image_free(&show->picture);
    text_free(&show->note);
    show->picture = picture;
    show->note = note;
    return true;
}
