// The rastrum command, timed from the start of its process to the end.
#include "bench/scenes.h"
#include "bench/sets.h"
#include "cli/messages.h"
#include "common/base/basics.h"

#include <stdio.h>

enum { SMALL_SIDE = 256, SMALL_SPRITES = 50, LARGE_SPRITES = 3000 };

typedef struct Shop {
    Bench *bench;
    Path rastrum, folder;
    char threads[32]; // the option
} Shop;

static int32_t share_of(const Shop *shop, int32_t count) {
    return max_i32((int32_t)((float)count * shop->bench->results.desc.amount), 1);
}

static Path write_small_scene(const Shop *shop, const Path *folder, int32_t number) {
    const Path path = path_in(folder, "%d.scene.json", number);
    const int32_t seed = shop->bench->results.desc.seed ^ number;
    write_scene(&path, &(SceneDesc){SMALL_SIDE, SMALL_SIDE, seed, .sprites = SMALL_SPRITES});
    return path;
}

static Path write_large_scene(const Shop *shop, int32_t more_sprites) {
    const LoadDesc *desc = &shop->bench->results.desc;
    const Path path = path_in(&shop->folder, "large%d.scene.json", more_sprites);
    write_scene(&path, &(SceneDesc){desc->width, desc->height, desc->seed,
                                    .sprites = share_of(shop, LARGE_SPRITES) + more_sprites});
    return path;
}

static void run_once(Process *process) {
    rast_error error;
    need(process_run(process, &error), &error);
}

// The first run fills the system's file cache and the driver's shader cache.
static Figure time_process(const Shop *shop, Process *process) {
    run_once(process);
    return time_work(process_run, process, NULL, shop->bench->track.frames);
}

// For a command whose exit status is its result.
static void add_verdict_row(const Shop *shop, Row row, Process *process) {
    row.figures[COLUMN_OURS] = time_process(shop, process);
    results_add(&shop->bench->results, &row);
}

// One picture, or with `frames` a sequence, of which the last is checked.
static Figure time_render(const Shop *shop, const Path *scene, int32_t frames, bool gl) {
    const Path output = path_in(&shop->folder, "%s", frames ? "frame%d.png" : "frame0.png");
    char count[32];
    snprintf(count, sizeof count, "--frames=%d", frames);
    Process process = {.words = {shop->rastrum.text, "render", scene->text, "-o", output.text,
                                 gl ? "--backend=gl" : shop->threads, frames ? count : NULL,
                                 "--fps=16"}};
    const Figure figure = time_process(shop, &process);
    const int32_t last = max_i32(frames - 1, 0);
    const Path png = path_in(&shop->folder, "frame%d.png", last);
    const bool right = shows_scene(shop->bench->track.cpu, &png, scene, (float)last / 16, !gl);
    remove(png.text);
    return right ? figure : WRONG_FIGURE;
}

static void add_render_row(const Shop *shop, Row row, const Path *scene, int32_t frames) {
    row.figures[COLUMN_OURS] = time_render(shop, scene, frames, false);
    if (shop->bench->track.gl) {
        row.rival = "--backend gl";
        row.figures[COLUMN_RIVAL] = time_render(shop, scene, frames, true);
    }
    results_add(&shop->bench->results, &row);
}

static void add_render_rows(const Shop *shop) {
    const Path small = write_small_scene(shop, &shop->folder, 0),
               large = write_large_scene(shop, 0);
    const int32_t many = share_of(shop, 200), few = share_of(shop, 10);
    add_render_row(shop, row_named("render: 256x256"), &small, 0);
    add_render_row(shop, row_named("render: large"), &large, 0);
    add_render_row(shop, row_named("render: %d small frames", many), &small, many);
    add_render_row(shop, row_named("render: %d large frames", few), &large, few);
}

static Path write_suite(const Shop *shop, const char *name, int32_t count) {
    const Path folder = path_in(&shop->folder, "%s", name);
    write_scene_texture(&folder);
    for (int32_t i = 0; i < count; i++) {
        write_small_scene(shop, &folder, i);
    }
    return folder;
}

static void add_test_row(const Shop *shop) {
    const int32_t count = share_of(shop, 500);
    const Path suite = write_suite(shop, "test", count);
    run_once(&(Process){.words = {shop->rastrum.text, "test", suite.text, "--update"}});
    add_verdict_row(shop, row_named("test: %d small scenes", count),
                    &(Process){.words = {shop->rastrum.text, "test", suite.text, shop->threads}});
}

static void add_diff_rows(const Shop *shop) {
    const char *rastrum = shop->rastrum.text;
    const Path changes = path_in(&shop->folder, "changes.png");
    Path pictures[3]; // the first two are equal
    for (int32_t i = 0; i < 3; i++) {
        const Path scene = write_large_scene(shop, i < 2 ? 0 : 20);
        pictures[i] = path_in(&shop->folder, "picture%d.png", i);
        run_once(&(Process){.words = {rastrum, "render", scene.text, "-o", pictures[i].text}});
    }
    const char *first = pictures[0].text, *copy = pictures[1].text, *other = pictures[2].text;
    add_verdict_row(shop, row_named("diff: equal files"),
                    &(Process){.words = {rastrum, "diff", first, copy}});
    add_verdict_row(shop, row_named("diff: 20 sprites more"),
                    &(Process){{rastrum, "diff", first, other}, .status = EXIT_DIFFERENT});
    add_verdict_row(
        shop, row_named("diff: with a picture"),
        &(Process){{rastrum, "diff", first, other, "-o", changes.text}, .status = EXIT_DIFFERENT});
}

static void add_parity_rows(const Shop *shop) {
    const int32_t count = share_of(shop, 50);
    const Path suite = write_suite(shop, "parity", count), large = write_large_scene(shop, 0);
    add_verdict_row(shop, row_named("parity: %d small scenes", count),
                    &(Process){.words = {shop->rastrum.text, "parity", suite.text, shop->threads}});
    add_verdict_row(shop, row_named("parity: large"),
                    &(Process){.words = {shop->rastrum.text, "parity", large.text, shop->threads}});
}

void run_commands(Bench *bench) {
    Shop shop = {bench, rastrum_program(), scratch_create(), ""};
    snprintf(shop.threads, sizeof shop.threads, "--threads=%d", bench->results.threads);
    write_scene_texture(&shop.folder);
    add_render_rows(&shop);
    add_test_row(&shop);
    add_diff_rows(&shop);
    if (bench->track.gl) {
        add_parity_rows(&shop);
    }
}
