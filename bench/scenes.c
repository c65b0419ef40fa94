#include "bench/scenes.h"

#include "bench/props.h"
#include "bench/race.h"
#include "common/base/basics.h"
#include "common/file/output.h"

#include <rastrum/scene.h>
#include <stdlib.h>

void write_scene_texture(const Path *folder) {
    Load load = {0};
    const rast_texture_desc art = paint_pixels(&load, (Art){64, .alpha = ALPHA_BLOB});
    const rast_image image = {art.width, art.height, (uint8_t *)art.pixels};
    const Path path = path_in(folder, "blob.png");
    need(rast_image_save_png(&image, path.text, &load.error), &load.error);
    load_close(&load);
}

static void put_mesh(FILE *file, Random *random, const SceneDesc *desc) {
    fputs(" \"meshes\": {\"shards\": {\"positions\": [", file);
    for (int32_t i = 0; i < desc->triangles; i++) {
        const double x = random_float(random, 0, (float)desc->width);
        const double y = random_float(random, 0, (float)desc->height);
        fprintf(file, "%s\n  [%.3f, %.3f, 0], [%.3f, %.3f, 0], [%.3f, %.3f, 0]", i ? "," : "", x, y,
                x + 3, y + 1, x + 1, y + 3);
    }
    fputs("]}},\n", file);
}

static void put_sprite(FILE *file, Random *random, const SceneDesc *desc, int32_t id) {
    const double x = random_float(random, 0, (float)desc->width);
    const double y = random_float(random, 0, (float)desc->height);
    const uint32_t bits = random_bits(random);
    fprintf(file,
            ",\n  {\"texture\": \"blob\", \"position\": [%.2f, %.2f], \"rotation\": %u, "
            "\"tint\": \"#%06x\", \"id\": %d, \"name\": \"sprite %d\"}",
            x, y, bits % 360, bits >> 8, id, id);
}

void write_scene(const Path *path, const SceneDesc *desc) {
    Random random = {(uint64_t)desc->seed};
    Output output;
    rast_error error;
    need(output_open(&output, path->text, &error), &error);
    FILE *file = output.stream;
    fprintf(file, "{\"size\": [%d, %d], \"background\": \"#202838\",\n", desc->width, desc->height);
    fputs(" \"textures\": {\"blob\": {\"file\": \"blob.png\", \"wrap\": \"repeat\"}},\n", file);
    if (desc->triangles) {
        put_mesh(file, &random, desc);
    }
    fputs(" \"draws\": [\n  {\"texture\": \"blob\", \"scale\": 64, \"tiling\": 24, "
          "\"uv_scroll\": [1, 0]}",
          file);
    for (int32_t i = 0; i < desc->sprites; i++) {
        put_sprite(file, &random, desc, i);
    }
    fputs(desc->triangles ? ",\n  {\"mesh\": \"shards\"}]}\n" : "]}\n", file);
    need(output_commit(&output, &error), &error);
}

bool shows_target(const Path *png, const rast_target *target, bool exactly) {
    const rast_buffers size = rast_target_buffers(target);
    const size_t bytes = 4 * (size_t)size.width * (size_t)size.height;
    uint8_t *right = need_made(malloc(bytes), NULL);
    rast_target_read_rgba(target, right);
    rast_image image = {0};
    const bool shows =
        rast_image_load(&image, png->text, NULL) && image.width == size.width &&
        image.height == size.height &&
        (exactly ? same_bytes(image.pixels, right, bytes)
                 : looks_alike(image.pixels, right, size.width, size.height, LEVELS_FOR_GL));
    rast_image_free(&image);
    free(right);
    return shows;
}

bool shows_scene(rast_context *ctx, const Path *png, const Path *scene, float time, bool exactly) {
    rast_error error;
    rast_scene *loaded = need_made(rast_scene_load(ctx, scene->text, &error), &error);
    rast_target *target =
        need_made(rast_target_create(ctx, &rast_scene_describe(loaded)->target, &error), &error);
    need(rast_scene_draw(loaded, target, &(rast_frame){.time = rast_value(time)}, &error), &error);
    const bool shows = shows_target(png, target, exactly);
    rast_target_destroy(target);
    rast_scene_destroy(loaded);
    return shows;
}
