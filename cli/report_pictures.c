#include "cli/report_pictures.h"

#include "cli/messages.h"
#include "common/image/buffers.h"

#include <stdio.h>
#include <stdlib.h>

static json_t *data_uri(const Bytes *png) {
    static const char PREFIX[] = "data:image/png;base64,";
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *uri = malloc(sizeof PREFIX + divide_up(png->size, 3) * 4);
    if (!uri) {
        return NULL;
    }
    char *end = stpcpy(uri, PREFIX);
    for (size_t i = 0; i < png->size; i += 3) {
        const size_t count = min_size(png->size - i, 3);
        uint32_t bits = 0;
        for (size_t j = 0; j < count; j++) {
            bits |= (uint32_t)png->data[i + j] << (16 - 8 * j);
        }
        for (size_t j = 0; j < 4; j++) {
            *end++ = (char)(j <= count ? DIGITS[bits >> (18 - 6 * j) & 63] : '=');
        }
    }
    json_t *string = json_stringn_nocheck(uri, (size_t)(end - uri));
    free(uri);
    return string;
}

// `rgba` is any four bytes a pixel.
static bool add_plane(json_t *planes, const char *name, const Picture *picture, const void *rgba) {
    const rast_image image = {picture->width, picture->height, (uint8_t *)rgba};
    Bytes png = {0};
    const bool ok = png_encode(&png, &image, NULL, NULL) &&
                    json_object_set_new(planes, name, data_uri(&png)) == 0;
    free(png.data);
    return ok;
}

static const uint8_t *take_bytes(const Picture *deep, int shift, uint8_t *bytes) {
    const uint16_t *words = deep->pixels;
    for (size_t i = 0; i < picture_area(deep) * 4; i++) {
        bytes[i] = (uint8_t)(words[i] >> shift);
    }
    return bytes;
}

static bool add_planes(json_t *planes, const Picture *picture) {
    uint8_t *scratch = malloc(picture_area(picture) * 4);
    bool ok = scratch != NULL;
    if (ok && picture->deep) {
        ok = add_plane(planes, "color", picture, take_bytes(picture, 8, scratch)) &&
             add_plane(planes, "low", picture, take_bytes(picture, 0, scratch));
    } else if (ok) {
        ok = add_plane(planes, "color", picture, picture->pixels);
    }
    if (ok && picture->ids) {
        ids_to_pixels(picture->ids, scratch, picture_area(picture));
        ok = add_plane(planes, "ids", picture, scratch);
    }
    free(scratch);
    return ok;
}

static bool add_names(json_t *names, const Picture *picture) {
    for (size_t i = 0; i < picture->name_count; i++) {
        char id[16];
        snprintf(id, sizeof id, "%d", picture->names[i].id);
        if (!json_object_get(names, id) &&
            json_object_set_new(names, id, json_text(picture->names[i].name))) {
            return false;
        }
    }
    return true;
}

json_t *picture_to_json(const Picture *picture, size_t *size) {
    json_t *object = json_pack("{si si s{} s{}}", "width", picture->width, "height",
                               picture->height, "names", "planes");
    json_t *planes = json_object_get(object, "planes"), *uri;
    if (!object || !add_planes(planes, picture) ||
        !add_names(json_object_get(object, "names"), picture)) {
        json_decref(object);
        return NULL;
    }
    const char *name;
    json_object_foreach(planes, name, uri) {
        *size += json_string_length(uri);
    }
    return object;
}
