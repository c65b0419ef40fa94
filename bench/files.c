// Writing and reading files through the C API.
#include "bench/scenes.h"
#include "bench/sets.h"
#include "bench/stock_png.h"
#include "common/base/basics.h"

#include <rastrum/scene.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct FileJob {
    Path path;
    rast_context *ctx;
    const rast_target *target;
    rast_image image; // the target's pixels
} FileJob;

static double megabytes(const Path *path) {
    struct stat status;
    return stat(path->text, &status) == 0 ? (double)status.st_size / 1e6 : 0;
}

// PNG

static bool write_ours(void *data, rast_error *error) {
    const FileJob *job = data;
    return rast_target_save_png(job->target, job->path.text, error);
}

static bool write_stock(void *data, rast_error *error) {
    const FileJob *job = data;
    return stock_save_png(&job->image, job->path.text) ||
           fail_as(error, RAST_ERROR_IO, "%s: it could not be written", job->path.text);
}

static bool read_png(void *data, rast_error *error) {
    const FileJob *job = data;
    rast_image image = {0};
    const bool ok = rast_image_load(&image, job->path.text, error);
    rast_image_free(&image);
    return ok;
}

static void time_png(Bench *bench, FileJob *job, const char *name) {
    Row write = row_named("write PNG: %s", name), size = row_named("PNG size: %s", name);
    Row read = row_named("read PNG: %s", name);
    write.rival = size.rival = "stock stb_image_write";
    size.unit = "MB";
    // Ours goes last, so that its file is the one that is read.
    const Column columns[] = {COLUMN_RIVAL, COLUMN_OURS};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        Work *writer = columns[i] == COLUMN_OURS ? write_ours : write_stock;
        const Figure time = time_work(writer, job, NULL, bench->track.frames);
        const double length = megabytes(&job->path);
        const bool right = shows_target(&job->path, job->target, true);
        write.figures[columns[i]] = right ? time : WRONG_FIGURE;
        size.figures[columns[i]] = right ? single_figure(length) : WRONG_FIGURE;
    }
    read.figures[COLUMN_OURS] = write.figures[COLUMN_OURS].state == FIGURE_WRONG
                                    ? WRONG_FIGURE
                                    : time_work(read_png, job, NULL, bench->track.frames);
    results_add(&bench->results, &write);
    results_add(&bench->results, &size);
    results_add(&bench->results, &read);
}

static void add_png_rows(Bench *bench, const Path *folder, const char *name) {
    const LoadDesc *desc = &bench->results.desc;
    Load load;
    load_open(&load, bench->track.cpu, workload_named(name), desc);
    need(load_draw(&load, &load.error), &load.error);
    uint8_t *pixels = load_alloc(&load, (size_t)desc->width * (size_t)desc->height, 4);
    rast_target_read_rgba(load.target, pixels);
    FileJob job = {path_in(folder, "picture.png"), .target = load.target,
                   .image = {desc->width, desc->height, pixels}};
    time_png(bench, &job, name);
    load_close(&load);
}

// Scenes

static bool load_scene(void *data, rast_error *error) {
    const FileJob *job = data;
    rast_scene *scene = rast_scene_load(job->ctx, job->path.text, error);
    rast_scene_destroy(scene);
    return scene != NULL;
}

static void add_scene_row(Bench *bench, const Path *folder, const char *name, float sprites,
                          float triangles) {
    const LoadDesc *desc = &bench->results.desc;
    FileJob job = {path_in(folder, "large.scene.json"), .ctx = bench->track.cpu};
    write_scene(&job.path, &(SceneDesc){desc->width, desc->height, desc->seed,
                                        (int32_t)(sprites * desc->amount),
                                        (int32_t)(triangles * desc->amount)});
    Row row = row_named("load scene: %s", name);
    snprintf(row.note, sizeof row.note, "%.1f MB", megabytes(&job.path));
    row.figures[COLUMN_OURS] = time_work(load_scene, &job, NULL, bench->track.frames);
    results_add(&bench->results, &row);
}

void run_files(Bench *bench) {
    static const char *const pictures[] = {"sprites", "dense", "tiles", "waves"};
    const Path folder = scratch_create();
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        add_png_rows(bench, &folder, pictures[i]);
    }
    write_scene_texture(&folder);
    add_scene_row(bench, &folder, "draws", 80000, 0);
    add_scene_row(bench, &folder, "one mesh", 0, 145000);
}
