// Writes a capture as a scene file, with a line for each texture, mesh and draw.
#include "common/base/text.h"
#include "common/capture/json.h"
#include "common/capture/materials.h"
#include "common/file/file.h"
#include "common/file/output.h"

#include <rastrum/image.h>

#include <stdlib.h>
#include <string.h>

typedef struct Writer {
    const Capture *capture;
    const char *path;
    Output output;
    rast_error *error;
} Writer;

// Takes over `json`. Nine digits tell any two floats apart.
static bool put_value(Writer *writer, json_t *json, bool last) {
    char *text = json_dumps(json, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    json_decref(json);
    if (!text) {
        return fail_memory(writer->error);
    }
    fprintf(writer->output.stream, "%s%s\n", text, last ? "" : ",");
    free(text);
    return true;
}

static bool put_setting(Writer *writer, const char *key, json_t *json) {
    fprintf(writer->output.stream, "  \"%s\": ", key);
    return put_value(writer, json, false);
}

static bool put_settings(Writer *writer) {
    const Capture *capture = writer->capture;
    const rast_target *target = capture->target;
    return put_setting(writer, "size", json_pack("[ii]", target->width, target->height)) &&
           put_setting(writer, "samples", json_integer(target->samples)) &&
           put_setting(writer, "linear", json_boolean(target->linear)) &&
           put_setting(writer, "time", json_real(capture->time)) &&
           put_setting(writer, "background", color_to_json(&capture->background)) &&
           put_setting(writer, "camera", camera_to_json(capture->camera));
}

static bool save_texels(const CapturedTexture *texture, const char *path, rast_error *error) {
    TextureImage *image = texture->image;
    rast_image texels = {image->width, image->height, image->texels};
    if (!texture->straightened) {
        return rast_image_save_png(&texels, path, error);
    }
    const size_t count = (size_t)image->width * (size_t)image->height;
    texels.pixels = malloc(count * 4);
    if (!texels.pixels) {
        return fail_memory(error);
    }
    Srgb srgb;
    srgb_tabulate(&srgb);
    unpremultiply(image->texels, texels.pixels, count, image->from_linear_target ? &srgb : NULL);
    const bool ok = rast_image_save_png(&texels, path, error);
    free(texels.pixels);
    return ok;
}

static int stem_length(const char *path) {
    const char *suffix = path_ends_with(path, ".scene.json") ? ".scene.json" : ".json";
    return (int)(strlen(path) - strlen(suffix));
}

static bool put_texture(Writer *writer, const CapturedTexture *texture, bool last) {
    Text path = {0};
    text_add(&path, "%.*s.texture%zu.png", stem_length(writer->path), writer->path,
             texture->number);
    fprintf(writer->output.stream, "    \"texture%zu\": ", texture->number);
    const bool ok = (!path.failed || fail_memory(writer->error)) &&
                    save_texels(texture, text_string(&path), writer->error) &&
                    put_value(writer, texture_to_json(texture, basename(text_string(&path))), last);
    text_free(&path);
    return ok;
}

static bool put_material(Writer *writer, const CapturedMaterial *material, bool last) {
    Text path = {0}, source = {0};
    text_add(&path, "%.*s.material%zu.glsl", stem_length(writer->path), writer->path,
             material->number);
    material_to_text(material, &source);
    fprintf(writer->output.stream, "    \"material%zu\": ", material->number);
    const bool ok =
        ((!path.failed && !source.failed) || fail_memory(writer->error)) &&
        file_write(text_string(&path), source.chars.items, source.chars.count, writer->error) &&
        put_value(writer, material_to_json(material, basename(text_string(&path))), last);
    text_free(&path);
    text_free(&source);
    return ok;
}

static bool put_scene(Writer *writer) {
    const Capture *capture = writer->capture;
    FILE *stream = writer->output.stream;
    fputs("{\n", stream);
    bool ok = put_settings(writer);
    fputs("  \"textures\": {\n", stream);
    for (size_t i = 0; ok && i < capture->textures.count; i++) {
        ok = put_texture(writer, capture->textures.items[i], i + 1 == capture->textures.count);
    }
    fputs(capture->materials.count ? "  },\n  \"materials\": {\n" : "", stream);
    for (size_t i = 0; ok && i < capture->materials.count; i++) {
        ok = put_material(writer, capture->materials.items[i], i + 1 == capture->materials.count);
    }
    fputs("  },\n  \"meshes\": {\n", stream);
    for (size_t i = 0; ok && i < capture->meshes.count; i++) {
        fprintf(stream, "    \"mesh%zu\": ", i);
        ok = put_value(writer, mesh_to_json(capture->meshes.items[i]),
                       i + 1 == capture->meshes.count);
    }
    fputs("  },\n  \"lightings\": {\n", stream);
    for (size_t i = 0; ok && i < capture->lightings.count; i++) {
        fprintf(stream, "    \"lighting%zu\": ", i);
        ok = put_value(writer, lighting_to_json(capture->lightings.items[i]),
                       i + 1 == capture->lightings.count);
    }
    fputs("  },\n  \"draws\": [\n", stream);
    for (size_t i = 0; ok && i < capture->draws.count; i++) {
        fputs("    ", stream);
        ok = put_value(writer, draw_to_json(&capture->draws.items[i], capture->camera),
                       i + 1 == capture->draws.count);
    }
    fputs("  ]\n}\n", stream);
    return ok;
}

bool capture_write(const Capture *capture, const char *path, rast_error *error) {
    if (!path_ends_with(path, ".json")) {
        return fail(error, "%s: a scene's name must end in .json", path);
    }
    Writer writer = {.capture = capture, .path = path, .error = error};
    const bool ok = output_open(&writer.output, path, error) && put_scene(&writer) &&
                    output_commit(&writer.output, error);
    output_discard(&writer.output);
    return ok;
}
