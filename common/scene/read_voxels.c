// A volume of blocks, filled from heights, then layers, then boxes. One character names each type.
#include "common/base/basics.h"
#include "common/base/text.h"
#include "common/mesh/alphabet.h"
#include "common/scene/reader.h"

#include <stdlib.h>

enum { MAX_TYPES = 255 };

typedef struct Volume {
    int32_t size[3];
    uint8_t *blocks;
    const rast_sheet *sheet;
    rast_block_type types[MAX_TYPES];
    size_t type_count;
    Text symbols; // of the types, in order
    Alphabet alphabet;
} Volume;

static uint8_t *block_at(const Volume *volume, size_t x, size_t y, size_t z) {
    return volume->blocks + x + (size_t)volume->size[0] * (z + (size_t)volume->size[2] * y);
}

static bool is_air(const char *symbol) {
    return *symbol == ' ' || *symbol == '.';
}

static bool is_one_character(const char *text) {
    return text[0] && !text[character_size(text)];
}

static bool read_type(const Field *field, void *value) {
    Volume *volume = value;
    if (!is_one_character(field->key) || is_air(field->key)) {
        return field_fail(field, "a block's key is one character, other than \".\" or a space");
    }
    if (volume->type_count == MAX_TYPES) {
        return field_fail(field->parent, "the limit is %d types", MAX_TYPES);
    }
    rast_block_type *type = &volume->types[volume->type_count++];
    const char *name = NULL;
    Field cells = {0};
    const Key keys[] = {
        {"cells", read_later, &cells},
        {"id", read_id, &type->id},
        {"name", read_string, (void *)&name},
        {"see_through", read_bool, &type->see_through},
        {0},
    };
    text_add(&volume->symbols, "%s", field->key);
    return read_object(field, keys) &&
           (!cells.json || read_face_cells(&cells, volume->sheet, type->cells)) &&
           (!name || entities_add(field->reader, name, &type->id));
}

static bool find_block(const Volume *volume, const Field *field, const char *symbol,
                       uint8_t *block) {
    *block = (uint8_t)(alphabet_find(&volume->alphabet, symbol) + 1);
    return *block || is_air(symbol) ||
           field_fail(field, "\"%.*s\" is not one of the \"blocks\"", (int)character_size(symbol),
                      symbol);
}

// Reads a string of up to `room` blocks.
static bool read_blocks(const Volume *volume, const Field *field, uint8_t *blocks, size_t room,
                        size_t *count) {
    const char *text;
    if (!read_string(field, (void *)&text)) {
        return false;
    }
    for (*count = 0; *text; text += character_size(text)) {
        if (*count == room) {
            return field_fail(field, "there is room for %zu blocks here, and it has more", room);
        }
        if (!find_block(volume, field, text, &blocks[(*count)++])) {
            return false;
        }
    }
    return true;
}

static bool check_fits(const Field *item, const Volume *volume, size_t axis) {
    return item->index < (size_t)volume->size[axis] ||
           field_fail(item, "it lies outside the \"size\", whose %c is %d", (char)('x' + axis),
                      volume->size[axis]);
}

static bool read_layer_row(const Field *row, void *value) {
    const Volume *volume = value;
    size_t count;
    return check_fits(row, volume, 2) &&
           read_blocks(volume, row, block_at(volume, 0, row->parent->index, row->index),
                       (size_t)volume->size[0], &count);
}

static bool read_layer(const Field *layer, void *volume) {
    return check_fits(layer, volume, 1) && read_each_item(layer, read_layer_row, volume);
}

// From the top of a column down; the last one goes on to the bottom.
typedef struct Strata {
    const Volume *volume;
    uint8_t blocks[256];
    size_t count;
} Strata;

static bool read_height(const Field *field, void *value) {
    const Strata *strata = value;
    int32_t height;
    if (!check_fits(field, strata->volume, 0) ||
        !read_int_between(field, 0, strata->volume->size[1], &height)) {
        return false;
    }
    for (size_t down = 0; down < (size_t)height; down++) {
        *block_at(strata->volume, field->index, (size_t)height - 1 - down, field->parent->index) =
            strata->blocks[min_size(down, strata->count - 1)];
    }
    return true;
}

static bool read_height_row(const Field *row, void *value) {
    const Strata *strata = value;
    return check_fits(row, strata->volume, 2) && read_each_item(row, read_height, value);
}

static bool read_heights(const Field *heights, const Volume *volume) {
    const Field field = field_member(heights->parent, "strata");
    Strata strata = {.volume = volume};
    return field_require(heights->parent, "strata") &&
           read_blocks(volume, &field, strata.blocks, sizeof strata.blocks, &strata.count) &&
           (strata.count > 0 || field_expected(&field, "one block or more")) &&
           read_each_item(heights, read_height_row, &strata);
}

static bool read_triple(const Field *field, void *value) {
    return read_tuple(field, "[x, y, z]", 3, 3, read_natural, value);
}

static bool read_box_of_blocks(const Field *field, void *value) {
    const Volume *volume = value;
    int32_t corner[3] = {0}, size[3] = {1, 1, 1};
    Field symbol = {0};
    const Key keys[] = {
        {"block", read_later, &symbol},
        {"position", read_triple, corner},
        {"size", read_triple, size},
        {0},
    };
    uint8_t block = 0;
    size_t count;
    if (!read_object(field, keys) || !field_require(field, "block") ||
        !read_blocks(volume, &symbol, &block, 1, &count)) {
        return false;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        if (size[axis] > volume->size[axis] - corner[axis]) {
            return field_fail(field, "it reaches outside the volume's \"size\"");
        }
    }
    for (int32_t y = corner[1]; y < corner[1] + size[1]; y++) {
        for (int32_t z = corner[2]; z < corner[2] + size[2]; z++) {
            memset(block_at(volume, (size_t)corner[0], (size_t)y, (size_t)z), block,
                   (size_t)size[0]);
        }
    }
    return true;
}

static bool read_volume_size(const Field *field, void *value) {
    Volume *volume = value;
    const int32_t *size = volume->size;
    if (!read_tuple(field, "[x, y, z]", 3, 3, read_side, volume->size)) {
        return false;
    }
    const uint64_t count = (uint64_t)size[0] * (uint64_t)size[1] * (uint64_t)size[2];
    if (count > RAST_MAX_BLOCKS) {
        return field_fail(field, "the limit is %d blocks", RAST_MAX_BLOCKS);
    }
    volume->blocks = calloc(count, 1);
    return volume->blocks || fail_memory(field->reader->error);
}

static bool read_volume(const Field *field, Volume *volume, rast_entity *first_id) {
    rast_error *error = field->reader->error;
    Field types = {0}, heights = {0}, layers = {0}, boxes = {0};
    const Key keys[] = {
        {"shape", read_nothing, NULL},
        {"size", read_volume_size, volume},
        {"sheet", read_sheet_name, (void *)&volume->sheet},
        {"blocks", read_later, &types},
        {"heights", read_later, &heights},
        {"strata", read_nothing, NULL},
        {"layers", read_later, &layers},
        {"boxes", read_later, &boxes},
        {"first_id", read_id, first_id},
        {0},
    };
    return read_object(field, keys) && field_require(field, "size") &&
           field_require(field, "blocks") && read_each_member(&types, read_type, volume) &&
           (!volume->symbols.failed || fail_memory(error)) &&
           alphabet_create(&volume->alphabet, text_string(&volume->symbols), error) &&
           (!heights.json || read_heights(&heights, volume)) &&
           read_each_item(&layers, read_layer, volume) &&
           read_each_item(&boxes, read_box_of_blocks, volume);
}

bool read_voxels(const Field *field, SceneMesh *mesh) {
    Volume volume = {0};
    rast_entity first_id = {0};
    bool ok = read_volume(field, &volume, &first_id);
    if (ok) {
        const rast_voxels_desc desc = {.width = volume.size[0],
                                       .height = volume.size[1],
                                       .depth = volume.size[2],
                                       .blocks = volume.blocks,
                                       .types = volume.types,
                                       .type_count = volume.type_count,
                                       .first_id = first_id};
        ok = mesh_from_built(mesh, rast_build_voxels(&desc, field->reader->error), field);
    }
    free(volume.blocks);
    free(volume.alphabet.entries);
    text_free(&volume.symbols);
    return ok;
}
