// Draws a sprite, picks it, and saves the picture:  minimal OUT.png
#include <rastrum/image.h>
#include <rastrum/rastrum.h>

#include <stdio.h>

static bool draw(rast_context *ctx, const char *path, rast_error *error) {
    rast_target *target = rast_target_create(
        ctx, &(rast_target_desc){.width = 320, .height = 200, .ids = true}, error);
    if (!target) {
        return false;
    }
    // The first error in a pass sticks, so only rast_end needs checking.
    rast_begin(ctx, target, &(rast_pass){.background = rast_rgb(0x182030)});
    rast_draw_sprite(ctx, &(rast_sprite){.position = {160, 100, 0},
                                         .size = {96, 64},
                                         .angle = 30,
                                         .tint = rast_rgb(0xffb030),
                                         .id = rast_id(7)});
    if (!rast_end(ctx, error)) {
        return false;
    }
    printf("The entity at the centre is %d.\n", rast_target_id_at(target, 160, 100));
    return rast_target_save_png(target, path, error);
}

int main(int argc, char **argv) {
    rast_error error;
    rast_context *ctx = rast_context_create(NULL, &error);
    const bool ok = ctx && draw(ctx, argc > 1 ? argv[1] : "minimal.png", &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    rast_context_destroy(ctx); // and all that was made from it
    return ok ? 0 : 1;
}
