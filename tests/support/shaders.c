#include "tests/support/shaders.h"

rast_material *canvas_material(const Canvas *canvas, const rast_material_desc *desc) {
    rast_error error;
    rast_material *material = rast_material_create(canvas->ctx, desc, &error);
    if (!material) {
        fail_msg("%s", error.message);
    }
    return material;
}

void canvas_shade(const Canvas *canvas, const rast_material *material) {
    canvas_begin(canvas, rast_rgba(0, 0, 0, 0));
    canvas_cover(canvas, (rast_sprite){.material = material, .state.blend = RAST_BLEND_OPAQUE});
    canvas_end(canvas);
}

void canvas_evaluate(const Canvas *canvas, const char *declarations, const char *expression) {
    const char *text =
        text_of("uniform vec2 u_resolution; uniform int one = 1; layout(location = 1) out int id;\n"
                "int x = int(gl_FragCoord.x), y = int(u_resolution.y - gl_FragCoord.y);\n"
                "%s\nvoid main() { id = %s; }",
                declarations, expression);
    rast_material *material = canvas_material(canvas, &(rast_material_desc){.fragment.text = text});
    canvas_shade(canvas, material);
    rast_material_destroy(material);
}

const char *material_refusal(const rast_material_desc *desc) {
    rast_context *ctx = rast_context_create(NULL, NULL);
    rast_error error;
    const bool compiled = rast_material_create(ctx, desc, &error);
    rast_context_destroy(ctx);
    if (compiled) {
        fail_msg("this compiled: %s", desc->fragment.text ? desc->fragment.text : "");
    }
    return text_of("%s", error.message);
}
