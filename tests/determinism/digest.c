// digest THREADS SCENE...: prints a hash of each scene's colour, IDs and depth, for run.sh to
// compare between builds. The kernel set and the fast paths are chosen in the environment.
#include <rastrum/rastrum.h>
#include <rastrum/scene.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_UNAVAILABLE = 3 };

// Each step can be undone, so no change to a single word goes unseen.
static uint64_t hash_rows(const void *rows, size_t stride, const rast_buffers *size) {
    uint64_t hash = 0;
    for (size_t y = 0; y < (size_t)size->height; y++) {
        for (size_t x = 0; x < (size_t)size->width; x++) {
            uint32_t word;
            memcpy(&word, (const char *)rows + y * stride + x * sizeof word, sizeof word);
            hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        }
    }
    return hash;
}

static bool digest_frame(rast_context *ctx, rast_scene *scene, rast_target_desc desc,
                         rast_error *error) {
    desc.ids = desc.depth = true;
    const size_t row = (size_t)desc.width * 4;
    void *scratch = malloc(row * (size_t)desc.height);
    rast_target *target = scratch ? rast_target_create(ctx, &desc, error) : NULL;
    const bool ok = target && rast_scene_draw(scene, target, NULL, error) &&
                    rast_target_read_depth(target, scratch, error);
    if (ok) {
        const rast_buffers buffers = rast_target_buffers(target);
        const uint64_t depth = hash_rows(scratch, row, &buffers);
        rast_target_read_rgba(target, scratch);
        printf("%s %dx%d colour %016" PRIx64 " straight %016" PRIx64 " ids %016" PRIx64
               " depth %016" PRIx64 "\n",
               rast_scene_describe(scene)->files[0], desc.width, desc.height,
               hash_rows(buffers.pixels, buffers.pixel_stride, &buffers),
               hash_rows(scratch, row, &buffers),
               hash_rows(buffers.ids, buffers.id_stride, &buffers), depth);
    }
    rast_target_destroy(target);
    free(scratch);
    return ok;
}

// A golden is too small to be shared among threads, so each is also drawn larger, at a size that
// leaves part of a tile and of a vector over.
static bool digest_scene(rast_context *ctx, const char *path, rast_error *error) {
    rast_scene *scene = rast_scene_load(ctx, path, error);
    if (!scene && error->status == RAST_ERROR_UNAVAILABLE) {
        printf("skipped %s\n", path); // it needs an optional library that this build lacks
        return true;
    }
    if (!scene) {
        return false;
    }
    const rast_target_desc own = rast_scene_describe(scene)->target;
    rast_target_desc large = own;
    large.width = 523;
    large.height = 397;
    const bool ok = digest_frame(ctx, scene, own, error) && digest_frame(ctx, scene, large, error);
    rast_scene_destroy(scene);
    return ok;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("Usage: digest THREADS SCENE...\n", stderr);
        return EXIT_FAILURE;
    }
    rast_error error = {RAST_ERROR_MEMORY, "out of memory"};
    const rast_context_desc desc = {.threads = (int32_t)strtol(argv[1], NULL, 10)};
    rast_context *ctx = rast_context_create(&desc, &error);
    if (!ctx && error.status == RAST_ERROR_UNAVAILABLE) {
        return EXIT_UNAVAILABLE;
    }
    bool ok = ctx != NULL;
    for (int i = 2; ok && i < argc; i++) {
        ok = digest_scene(ctx, argv[i], &error);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    rast_context_destroy(ctx);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
