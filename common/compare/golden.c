#include "common/compare/golden.h"

#include "common/compare/changes.h"
#include "common/file/output.h"
#include "common/image/buffers.h"
#include "common/image/decode.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_CHANGES = 20 };

// The text chunk of an ID golden has a line for each name: the ID, a space and the name.
static bool read_names(GoldenCheck *check, const Bytes *png) {
    size_t length, lines = 1;
    const char *stored = ids_find_names(png, &length);
    if (!stored) {
        return true; // a PNG optimiser has dropped them
    }
    for (size_t i = 0; i < length; i++) {
        lines += stored[i] == '\n';
    }
    char *text = arena_alloc(&check->arena, length + 1), *rest;
    rast_named_entity *names = arena_alloc(&check->arena, lines * sizeof *names);
    if (!text || !names) {
        return false;
    }
    *(char *)mempcpy(text, stored, length) = '\0';
    check->expected.names = names;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *space;
        const int32_t id = (int32_t)strtol(line, &space, 10);
        if (*space == ' ') {
            names[check->expected.name_count++] = (rast_named_entity){id, space + 1};
        }
    }
    return true;
}

static bool decode_color(GoldenCheck *check, const Bytes *file, rast_error *error) {
    DeepImage image;
    if (!image_decode_deep(&image, file->data, file->size, error)) {
        return false;
    }
    check->expected = (Picture){.width = image.width,
                                .height = image.height,
                                .pixels = image.pixels,
                                .deep = image.bits == 16};
    check->decoded[GOLDEN_COLOR] = image.pixels;
    return true;
}

static bool decode_ids(GoldenCheck *check, const Bytes *file, rast_error *error) {
    rast_image image;
    if (!rast_image_decode(&image, file->data, file->size, error)) {
        return false;
    }
    int32_t *ids = check->decoded[GOLDEN_IDS] = image.pixels;
    const Picture size = {.width = image.width, .height = image.height};
    ids_from_pixels(image.pixels, ids, picture_area(&size));
    check->stale[GOLDEN_IDS] =
        !same_size(&size, &check->actual) ||
        !same_bytes(ids, check->actual.ids, picture_area(&size) * sizeof *ids);
    if (same_size(&size, &check->expected)) {
        check->expected.ids = ids;
    } else if (check->expected.pixels) {
        return fail(error, "it is %dx%d, but the colour golden is %dx%d", size.width, size.height,
                    check->expected.width, check->expected.height);
    }
    return !check->stale[GOLDEN_IDS] || read_names(check, file) || fail_memory(error);
}

// A file that is missing or damaged sets the verdict. Only a lack of memory is a failure.
static bool read_part(GoldenCheck *check, GoldenPart part, rast_error *error) {
    const char *path = check->paths[part];
    check->stale[part] = true;
    Bytes file = {0};
    rast_error cause;
    const bool ok = file_read(&file, path, MAX_IMAGE_FILE_BYTES, &cause) &&
                    ((part == GOLDEN_COLOR ? decode_color : decode_ids)(check, &file, &cause) ||
                     fail_in(&cause, "%s", path));
    free(file.data);
    if (ok) {
        return true;
    }
    if (cause.status == RAST_ERROR_MEMORY) {
        return fail_memory(error);
    }
    const bool missing = access(path, F_OK) != 0 && errno == ENOENT;
    if (!missing && check->verdict != GOLDEN_DAMAGED) {
        check->verdict = GOLDEN_DAMAGED;
        text_free(&check->summary);
        text_add(&check->summary, "%s", cause.message);
    } else if (check->verdict == GOLDEN_MATCHES) {
        check->verdict = GOLDEN_MISSING;
        text_add(&check->summary, "the golden %s is missing", path);
    }
    return true;
}

static bool take_picture(GoldenCheck *check, const rast_target *target) {
    const rast_buffers buffers = rast_target_buffers(target);
    Picture *actual = &check->actual;
    actual->width = buffers.width;
    actual->height = buffers.height;
    uint8_t *pixels = arena_alloc(&check->arena, picture_area(actual) * 4);
    int32_t *ids = buffers.ids ? arena_alloc(&check->arena, picture_area(actual) * 4) : NULL;
    if (!pixels || (buffers.ids && !ids)) {
        return false;
    }
    rast_target_read_rgba(target, pixels);
    for (int32_t y = 0; ids && y < actual->height; y++) {
        memcpy(ids + pixel_index(actual, 0, y),
               (const uint8_t *)buffers.ids + (size_t)y * buffers.id_stride,
               (size_t)actual->width * sizeof *ids);
    }
    actual->pixels = pixels;
    actual->ids = ids;
    return true;
}

static bool name_files(GoldenCheck *check, const char *path) {
    static const char SUFFIX[] = ".ids.png";
    const size_t stem = strlen(path) - (path_ends_with(path, ".png") ? strlen(".png") : 0);
    char *ids_path = arena_alloc(&check->arena, stem + sizeof SUFFIX);
    if (ids_path) {
        memcpy(mempcpy(ids_path, path, stem), SUFFIX, sizeof SUFFIX);
    }
    check->paths[GOLDEN_COLOR] = arena_copy(&check->arena, path, strlen(path) + 1);
    check->paths[GOLDEN_IDS] = ids_path;
    return check->paths[GOLDEN_COLOR] && ids_path;
}

static bool compare(GoldenCheck *check, const Tolerance *tolerance, rast_error *error) {
    Difference *difference = &check->difference;
    if (!difference_find(difference, &check->expected, &check->actual, tolerance, error)) {
        return false;
    }
    check->stale[GOLDEN_COLOR] = difference->max_delta || !difference->same_size;
    if (check->verdict == GOLDEN_MATCHES) {
        difference_describe(difference, &check->expected, &check->actual, &check->summary);
        check->verdict = difference->passed ? GOLDEN_MATCHES : GOLDEN_DIFFERS;
    }
    if (check->verdict == GOLDEN_MATCHES) {
        check->stale[GOLDEN_COLOR] = check->stale[GOLDEN_IDS] = false;
    } else {
        changes_describe(&check->expected, &check->actual, difference, MAX_CHANGES,
                         &check->changes);
    }
    return true;
}

bool golden_check(GoldenCheck *check, const char *path, const rast_target *target,
                  const rast_named_entity *names, size_t name_count, const Tolerance *tolerance,
                  rast_error *error) {
    *check = (GoldenCheck){.actual = {.names = names, .name_count = name_count}};
    if (!name_files(check, path) || !take_picture(check, target)) {
        return fail_memory(error);
    }
    return read_part(check, GOLDEN_COLOR, error) &&
           (!check->actual.ids || read_part(check, GOLDEN_IDS, error)) &&
           (!check->expected.pixels || compare(check, tolerance, error)) &&
           (!(check->summary.failed || check->changes.failed) || fail_memory(error));
}

void golden_check_free(GoldenCheck *check) {
    difference_free(&check->difference);
    text_free(&check->summary);
    text_free(&check->changes);
    arena_free(&check->arena);
    free(check->decoded[GOLDEN_COLOR]);
    free(check->decoded[GOLDEN_IDS]);
}

static bool encode_ids(Bytes *png, const Picture *picture, rast_error *error) {
    Text names = {0};
    for (size_t i = 0; i < picture->name_count; i++) {
        if (picture->names[i].name) {
            text_add(&names, "%d ", picture->names[i].id);
            text_add_in_line(&names, picture->names[i].name);
            text_add(&names, "\n");
        }
    }
    rast_image image = {picture->width, picture->height, malloc(picture_area(picture) * 4)};
    bool ok = (image.pixels && !names.failed) || fail_memory(error);
    if (ok) {
        ids_to_pixels(picture->ids, image.pixels, picture_area(picture));
        ok = ids_encode_png(png, &image, text_string(&names), error);
    }
    free(image.pixels);
    text_free(&names);
    return ok;
}

static bool prepare_part(Output *output, const Picture *picture, GoldenPart part, const char *path,
                         rast_error *error) {
    const rast_image color = {picture->width, picture->height, (uint8_t *)picture->pixels};
    Bytes png = {0};
    const bool ok = (part == GOLDEN_COLOR ? png_encode(&png, &color, NULL, error)
                                          : encode_ids(&png, picture, error)) &&
                    output_open(output, path, error) &&
                    output_write(output, png.data, png.size, error) && output_finish(output, error);
    free(png.data);
    return ok;
}

bool golden_save_part(const Picture *picture, GoldenPart part, const char *path,
                      rast_error *error) {
    Output output;
    return prepare_part(&output, picture, part, path, error) && output_commit(&output, error);
}

bool golden_update(const GoldenCheck *check, rast_error *error) {
    Output outputs[GOLDEN_PARTS] = {0};
    bool ok = true;
    for (GoldenPart part = 0; ok && part < GOLDEN_PARTS; part++) {
        ok = !check->stale[part] ||
             prepare_part(&outputs[part], &check->actual, part, check->paths[part], error);
    }
    for (GoldenPart part = 0; part < GOLDEN_PARTS; part++) {
        ok = ok && (!check->stale[part] || output_commit(&outputs[part], error));
        output_discard(&outputs[part]);
    }
    return ok;
}
