#include "common/scene/reader.h"
#include "common/scene/words.h"

#include <rastrum/image.h>

#include <stdlib.h>
#include <string.h>

// A texture that has been read but not yet made.
typedef struct TextureEntry {
    Field field;
    const char *path;
    rast_texture_desc desc;
    rast_grid grid;
    SceneTexture texture, one_cell;
} TextureEntry;

typedef struct TextureEntries {
    TextureEntry *items;
    size_t count;
} TextureEntries;

KEYWORD_READER(read_filter, FILTER_WORDS)
KEYWORD_READER(read_wrap, WRAP_WORDS)

static bool read_wraps(const Field *field, void *value) {
    rast_texture_desc *desc = value;
    rast_wrap wraps[2] = {0};
    const bool ok = json_is_array(field->json)
                        ? read_tuple(field, "a wrap, or one for each axis", 2, 2, read_wrap, wraps)
                        : read_wrap(field, &wraps[0]) && read_wrap(field, &wraps[1]);
    desc->wrap_u = wraps[0];
    desc->wrap_v = wraps[1];
    return ok;
}

bool read_region(const Field *field, void *value) {
    const rast_rect *region = value;
    return read_rect(field, value) &&
           ((region->width > 0 && region->height > 0) || field_fail(field, "the region is empty"));
}

// clang-format off
#define SAMPLING_KEYS(desc)                     \
    {"filter", read_filter, &(desc)->filter},   \
    {"mipmaps", read_switch, &(desc)->mipmaps}, \
    {"wrap", read_wraps, desc},                 \
    {"flip_y", read_bool, &(desc)->flip_y},     \
    {"bleed", read_switch, &(desc)->bleed},     \
    {"data", read_bool, &(desc)->data}
// clang-format on

bool read_sampling(const Field *field, void *value) {
    rast_texture_desc *desc = value;
    return read_object(field, (const Key[]){SAMPLING_KEYS(desc), {0}});
}

static bool read_entry(const Field *field, void *value) {
    TextureEntries *entries = value;
    TextureEntry *entry = &entries->items[entries->count];
    entry->field = *field;
    entry->field.index = entries->count++;
    const Key keys[] = {
        {"file", read_path, (void *)&entry->path},
        {"region", read_region, &entry->desc.region},
        {"grid", read_grid, &entry->grid},
        SAMPLING_KEYS(&entry->desc),
        {0},
    };
    return read_object(field, keys) && field_require(field, "file");
}

static int compare_paths(const void *left, const void *right) {
    const TextureEntry *a = left, *b = right;
    const int order = strcmp(a->path, b->path);
    return order ? order : (a->field.index > b->field.index) - (a->field.index < b->field.index);
}

static void destroy_sheet(void *sheet) {
    rast_sheet_destroy(sheet);
}

static bool make_sheet(Reader *reader, TextureEntry *entry) {
    rast_sheet *sheet = rast_sheet_create(reader->ctx, &entry->desc, &entry->grid, reader->error);
    entry->texture.sheet = sheet;
    entry->texture.one_cell = &entry->one_cell;
    entry->one_cell.size =
        (rast_vec2){(float)entry->grid.cell_width, (float)entry->grid.cell_height};
    return reader_own(reader, sheet, destroy_sheet);
}

static bool make_texture(TextureEntry *entry, const rast_image *image) {
    Reader *reader = entry->field.reader;
    entry->desc.width = image->width;
    entry->desc.height = image->height;
    entry->desc.pixels = image->pixels;
    entry->texture.texture = reader_make_texture(reader, &entry->desc);
    if (!entry->texture.texture || (entry->grid.cell_width && !make_sheet(reader, entry))) {
        return field_blame(&entry->field);
    }
    entry->texture.size = rast_texture_size(entry->texture.texture);
    return names_add(&reader->textures, entry->field.key, &entry->texture, &entry->field);
}

// Going by file decodes an atlas once for all its regions, and holds one image at a time.
static bool make_textures(const TextureEntries *entries) {
    qsort(entries->items, entries->count, sizeof *entries->items, compare_paths);
    rast_image image = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < entries->count; i++) {
        TextureEntry *entry = &entries->items[i];
        if (i == 0 || strcmp(entry->path, entry[-1].path) != 0) {
            const Field file = field_member(&entry->field, "file");
            rast_image_free(&image);
            ok = rast_image_load(&image, entry->path, file.reader->error) || field_blame(&file);
        }
        ok = ok && make_texture(entry, &image);
    }
    rast_image_free(&image);
    return ok;
}

bool read_textures(const Field *textures) {
    if (!textures->json) {
        return true;
    }
    TextureEntries entries = {
        reader_scratch(textures->reader, json_object_size(textures->json) * sizeof(TextureEntry)),
        0};
    return entries.items && read_each_member(textures, read_entry, &entries) &&
           make_textures(&entries);
}

bool read_texture_name(const Field *field, void *value) {
    SceneTexture *texture = names_find(&field->reader->textures, field, "texture");
    *(SceneTexture **)value = texture;
    // Materials are read before any pass, and may name them all.
    if (texture && texture->undrawn && field->reader->pass) {
        return field_fail(field, "only a later pass can use the pass \"%.80s\"",
                          json_string_value(field->json));
    }
    return texture != NULL;
}
