#include "cli/frames.h"

#include "cli/labels.h"
#include "common/base/basics.h"
#include "common/base/text.h"
#include "common/file/output.h"
#include "common/image/buffers.h"

#include <stdlib.h>
#include <unistd.h>

typedef enum Format { FORMAT_PNG, FORMAT_NPY, FORMAT_RAW, FORMAT_JSON } Format;

static const struct {
    const char *option, *formats, *ending;
} LAYERS[LAYER_COUNT] = {
    {"-o", ".png", ".png"},
    {"--ids", ".png or .npy", ".ids.png"},
    {"--depth", ".npy", ".depth.npy"},
    {"--id-colors", ".png", ".id-colors.png"},
    {"--labels", ".json", ".labels.json"},
};

const char *layer_ending(Layer layer) {
    return LAYERS[layer].ending;
}

bool parse_frame_count(const char *text, void *value, rast_error *error) {
    return parse_integer(text, 1, MAX_FRAMES, value, error);
}

static bool is_stdout(const char *name) {
    return name && strcmp(name, "-") == 0;
}

static Format layer_format(const Outputs *outputs, Layer layer) {
    const char *name = outputs->names[layer];
    if (layer == LAYER_LABELS) {
        return FORMAT_JSON;
    }
    if (layer == LAYER_COLOR || layer == LAYER_ID_COLORS) {
        return outputs->frames && is_stdout(name) ? FORMAT_RAW : FORMAT_PNG;
    }
    return layer == LAYER_DEPTH || path_ends_with(name, ".npy") ? FORMAT_NPY : FORMAT_PNG;
}

// Finds the last %d or %0Nd. A name is the user's text, so it is never a format for printf.
static const char *find_number(const char *name, size_t *length, int *digits) {
    const char *found = NULL;
    for (const char *at = strchr(name, '%'); at; at = strchr(at + 1, '%')) {
        const bool padded = at[1] == '0' && at[2] >= '1' && at[2] <= '9' && at[3] == 'd';
        if (padded || at[1] == 'd') {
            found = at;
            *length = padded ? 4 : 2;
            *digits = padded ? at[2] - '0' : 1;
        }
    }
    return found;
}

static bool layer_path(Text *path, const Outputs *outputs, size_t layer, int32_t frame,
                       rast_error *error) {
    const char *name = outputs->names[layer];
    size_t length = 0;
    int digits = 0;
    const char *number = outputs->frames ? find_number(name, &length, &digits) : NULL;
    if (number) {
        text_add(path, "%.*s%0*d%s", (int)(number - name), name, digits, frame, number + length);
    } else {
        text_add(path, "%s", name);
    }
    return !path->failed || fail_memory(error);
}

static bool check_name(const Outputs *outputs, Layer layer, rast_error *error) {
    static const char *const known[] = {".png", ".npy", ".jpg",  ".jpeg", ".bmp",  ".tga", ".gif",
                                        ".ppm", ".tif", ".tiff", ".exr",  ".webp", ".mp4", ".webm"};
    const char *name = outputs->names[layer];
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (path_ends_with(name, known[i]) && !strstr(LAYERS[layer].formats, known[i])) {
            return fail(error, "it writes %s, not %s", LAYERS[layer].formats, known[i]);
        }
    }
    if (is_stdout(name)) {
        return !isatty(STDOUT_FILENO) ||
               fail(error, "standard output is a terminal; pipe it or send it to a file");
    }
    size_t length;
    int digits;
    return outputs->frames <= 1 || find_number(name, &length, &digits) ||
           fail(error, "with --frames, the name must hold %%04d for the frame's number");
}

bool outputs_check(const Outputs *outputs, rast_error *error) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        if (outputs->names[layer] && !check_name(outputs, layer, error)) {
            return fail_in(error, "%s %s", LAYERS[layer].option, outputs->names[layer]);
        }
    }
    return true;
}

typedef bool PathVisitor(void *data, const char *path, rast_error *error);

// Stops at the first failure.
static bool visit_paths(const Outputs *outputs, PathVisitor *visit, void *data, rast_error *error) {
    bool ok = true;
    for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
        const char *name = outputs->names[layer];
        const int32_t files = is_stdout(name) ? 1 : max_i32(outputs->frames, 1);
        for (int32_t frame = 0; ok && name && frame < files; frame++) {
            Text path = {0};
            ok = layer_path(&path, outputs, layer, frame, error) &&
                 visit(data, text_string(&path), error);
            text_free(&path);
        }
    }
    return ok;
}

static bool claim_path(void *guard, const char *path, rast_error *error) {
    return guard_output(guard, path, error);
}

bool outputs_claim(const Outputs *outputs, FileGuard *guard, rast_error *error) {
    return visit_paths(outputs, claim_path, guard, error);
}

bool outputs_guard(const Outputs *outputs, const rast_scene *scene, rast_error *error) {
    const rast_scene_info *info = rast_scene_describe(scene);
    FileGuard guard = {0};
    const bool ok = guard_inputs(&guard, info->files, info->file_count, error) &&
                    outputs_claim(outputs, &guard, error);
    guard_free(&guard);
    return ok;
}

static bool is_new(void *data, const char *path, rast_error *error) {
    (void)data, (void)error;
    return !is_file(path);
}

bool outputs_exist(const Outputs *outputs) {
    return !visit_paths(outputs, is_new, NULL, NULL);
}

bool outputs_use_stdout(const Outputs *outputs) {
    for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
        if (is_stdout(outputs->names[layer])) {
            return true;
        }
    }
    return false;
}

static bool capture_layer(Frame *frame, Layer layer, Format format, const Stage *stage,
                          rast_error *error) {
    Bytes *bytes = &frame->layers[layer];
    const rast_target *target = stage->target;
    if (format == FORMAT_JSON) {
        return labels_encode(bytes, stage, frame->number, frame->time, error);
    }
    if (format == FORMAT_NPY) {
        return (layer == LAYER_IDS ? npy_from_target_ids : npy_from_target_depth)(bytes, target,
                                                                                  error);
    }
    rast_image image;
    const bool ok = layer == LAYER_COLOR
                        ? image_from_target(&image, target, error)
                        : (layer == LAYER_IDS ? image_from_target_ids
                                              : image_from_id_colors)(&image, target, error);
    *bytes = (Bytes){image.pixels, (size_t)image.width * (size_t)image.height * 4};
    return ok;
}

bool frame_capture(Frame *frame, const Outputs *outputs, const Stage *stage, rast_error *error) {
    const rast_buffers buffers = rast_target_buffers(stage->target);
    frame->size = (Size){buffers.width, buffers.height};
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        if (outputs->names[layer] &&
            !capture_layer(frame, layer, layer_format(outputs, layer), stage, error)) {
            return false;
        }
    }
    return true;
}

bool frame_encode(Frame *frame, const Outputs *outputs, Layer layer, rast_error *error) {
    if (!outputs->names[layer] || layer_format(outputs, layer) != FORMAT_PNG) {
        return true;
    }
    rast_image image = {frame->size.width, frame->size.height, frame->layers[layer].data};
    Bytes *png = &frame->layers[layer];
    const bool ok = layer == LAYER_IDS ? ids_encode_png(png, &image, "", error)
                                       : png_encode(png, &image, NULL, error);
    rast_image_free(&image);
    return ok;
}

bool frame_write(const Frame *frame, const Outputs *outputs, rast_error *error) {
    Text paths[LAYER_COUNT] = {0};
    Output files[LAYER_COUNT] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < LAYER_COUNT; i++) {
        ok = !outputs->names[i] ||
             (layer_path(&paths[i], outputs, i, frame->number, error) &&
              output_open(&files[i], text_string(&paths[i]), error) &&
              output_write(&files[i], frame->layers[i].data, frame->layers[i].size, error) &&
              output_finish(&files[i], error));
    }
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        ok = ok && output_commit(&files[i], error);
        output_discard(&files[i]);
        text_free(&paths[i]);
    }
    return ok;
}

void frame_free(Frame *frame) {
    for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
        free(frame->layers[layer].data);
    }
    *frame = (Frame){0};
}

bool outputs_save(const Outputs *outputs, const Stage *stage, rast_error *error) {
    Frame frame = {0};
    bool ok = frame_capture(&frame, outputs, stage, error);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        ok = ok && frame_encode(&frame, outputs, layer, error);
    }
    ok = ok && frame_write(&frame, outputs, error);
    frame_free(&frame);
    return ok;
}
