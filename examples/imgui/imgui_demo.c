// Draws Dear ImGui's demo window with no display:  imgui_demo OUT.png [OUT.scene.json]
//
// The second file is a capture of the frame, for `rastrum parity` and `rastrum explain`.
#include "glue.h"

#include <rastrum/capture.h>
#include <rastrum/image.h>
#include <rastrum/rastrum.h>

#include <stdio.h>

enum { WIDTH = 960, HEIGHT = 600 };

// This is the whole back end. Each window gets an ID, so a test can ask which one is on top.
static void draw_command(const GuiCommand *command, void *ctx) {
    const GuiVertex *vertices = command->vertices;
    const rast_geometry geometry = {
        .vertex_count = command->vertex_count,
        .positions = {vertices->position, sizeof *vertices, RAST_FORMAT_FLOAT2},
        .uvs = {vertices->uv, sizeof *vertices, RAST_FORMAT_FLOAT2},
        .colors = {vertices->color, sizeof *vertices, RAST_FORMAT_RGBA8},
        .indices = command->indices,
        .index_count = command->index_count,
        .index_type = RAST_INDEX_16,
    };
    const float *clip = command->clip;
    const rast_rect scissor = {(int32_t)clip[0], (int32_t)clip[1], (int32_t)(clip[2] - clip[0]),
                               (int32_t)(clip[3] - clip[1])};
    if (scissor.width > 0 && scissor.height > 0) {
        rast_draw(ctx, &(rast_draw_desc){
                           .geometry = &geometry,
                           .range = &(rast_range){command->first_index, command->element_count},
                           .base_vertex = command->base_vertex,
                           .texture = command->texture,
                           .id = rast_id_from_name(command->window),
                           .state.scissor = &scissor,
                       });
    }
}

static bool draw(rast_context *ctx, const char *picture, const char *scene, rast_error *error) {
    rast_texture_desc font = {.mipmaps = RAST_OFF};
    font.pixels = gui_start(&font.width, &font.height);
    rast_texture *atlas = rast_texture_create(ctx, &font, error);
    rast_target *target = rast_target_create(
        ctx, &(rast_target_desc){.width = WIDTH, .height = HEIGHT, .ids = true}, error);
    bool ok = atlas && target && (!scene || rast_capture_start(target, error));
    if (ok) {
        rast_begin(ctx, target, &(rast_pass){.background = rast_rgb(0x738c99)});
        gui_frame(WIDTH, HEIGHT, atlas, draw_command, ctx);
        ok = rast_end(ctx, error) && rast_target_save_png(target, picture, error) &&
             (!scene || rast_capture_save(target, scene, error));
    }
    gui_stop();
    return ok;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("Usage: imgui_demo OUT.png [OUT.scene.json]\n", stderr);
        return 2;
    }
    rast_error error;
    rast_context *ctx = rast_context_create(NULL, &error);
    const bool ok = ctx && draw(ctx, argv[1], argv[2], &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    rast_context_destroy(ctx);
    return ok ? 0 : 1;
}
