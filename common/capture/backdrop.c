// Where a `keep` pass starts. Most of the time the earlier draws leave the right pixels, and the
// scene simply goes on. Otherwise the target's memory is put into the scene, as draws.
#include "common/capture/capture.h"

#include <stdlib.h>

static const rast_camera PIXELS = {.type = RAST_CAMERA_PIXELS};
static const rast_surface UNLIT = {.lit = RAST_OFF};
static const rast_custom_blend REPLACE = {.color.src = RAST_FACTOR_ONE,
                                          .alpha.src = RAST_FACTOR_ONE};
static const rast_custom_blend LEAVE = {.color.dst = RAST_FACTOR_ONE, .alpha.dst = RAST_FACTOR_ONE};

// The pixel camera's far plane.
enum { FAR_Z = -4096 };

static void add_cover(Capture *capture, const rast_texture *texture, float z, rast_state state) {
    const float width = (float)capture->target->width, height = (float)capture->target->height;
    const float corners[] = {0, 0, z, 0, height, z, width, height, z, width, 0, z};
    const float uvs[] = {0, 0, 0, 1, 1, 1, 1, 0};
    const rast_geometry cover = {.vertex_count = 4,
                                 .positions.data = corners,
                                 .uvs.data = uvs,
                                 .topology = RAST_TRIANGLE_FAN};
    state.camera = &PIXELS;
    state.surface = &UNLIT;
    state.blend = RAST_BLEND_CUSTOM;
    state.write_id = RAST_OFF;
    capture->listener.draw(
        &capture->listener,
        &(rast_draw_desc){.geometry = &cover, .texture = texture, .state = state});
}

static bool add_colors(Capture *capture, const rast_buffers *buffers) {
    const rast_texture_desc desc = {.width = buffers->width,
                                    .height = buffers->height,
                                    .pixels = buffers->pixels,
                                    .stride = buffers->pixel_stride,
                                    .filter = RAST_FILTER_NEAREST,
                                    .bleed = RAST_OFF};
    rast_texture *texture = rast_texture_create(capture->target->handle.ctx, &desc, NULL);
    if (!texture) {
        return false;
    }
    add_cover(capture, texture, 0, (rast_state){.custom_blend = &REPLACE});
    rast_texture_destroy(texture);
    return true;
}

typedef struct IdVertex {
    float x, y;
    int32_t id;
} IdVertex;

typedef LIST(IdVertex) IdVertices;

static bool add_run(IdVertices *vertices, int32_t first, int32_t end, int32_t y, int32_t id) {
    static const bool RIGHT[6] = {0, 0, 1, 0, 1, 1}, BELOW[6] = {0, 1, 1, 0, 1, 0};
    bool ok = true;
    for (size_t i = 0; ok && i < 6; i++) {
        ok = list_push(vertices,
                       (IdVertex){(float)(RIGHT[i] ? end : first), (float)(y + BELOW[i]), id});
    }
    return ok;
}

// A rectangle for each run of one ID along a row.
static bool add_ids(Capture *capture) {
    const rast_target *target = capture->target;
    IdVertices vertices = {0};
    bool ok = true;
    for (int32_t y = 0; ok && y < target->height; y++) {
        const int32_t *row = target_id_row(target, y);
        for (int32_t first = 0, end = 0; ok && first < target->width; first = end) {
            while (end < target->width && row[end] == row[first]) {
                end++;
            }
            ok = add_run(&vertices, first, end, y, row[first]);
        }
    }
    if (ok && vertices.count) {
        const rast_geometry runs = {
            .vertex_count = vertices.count,
            .positions = {&vertices.items->x, sizeof(IdVertex), RAST_FORMAT_FLOAT2},
            .ids = {&vertices.items->id, sizeof(IdVertex), RAST_FORMAT_INT32}};
        const rast_state state = {.camera = &PIXELS,
                                  .blend = RAST_BLEND_CUSTOM,
                                  .custom_blend = &LEAVE,
                                  .surface = &UNLIT};
        capture->listener.draw(&capture->listener,
                               &(rast_draw_desc){.geometry = &runs, .state = state});
    }
    free(vertices.items);
    return ok;
}

bool capture_resume(Capture *capture, bool first) {
    const rast_target *target = capture->target;
    const rast_buffers buffers = rast_target_buffers(target);
    if (capture->wrote_depth && !target->nearness) { // the end of the last pass dropped it
        add_cover(capture, NULL, FAR_Z,
                  (rast_state){.custom_blend = &LEAVE, .depth = RAST_DEPTH_ALWAYS});
        capture->wrote_depth = false;
    }
    // The end of a pass resolves samples and rounds linear light to 8 bits, and the caller may have
    // written to memory of its own since.
    const bool colors = first || target->samples > 1 || target->linear || !target->owns_pixels;
    const bool ids = target->ids && (first || !target->owns_ids);
    return (!colors || add_colors(capture, &buffers)) && (!ids || add_ids(capture));
}
