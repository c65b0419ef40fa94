// Each face is a quad of its own. Merging neighbours would save triangles, but they could then not
// be picked one by one, and their T-junctions would open cracks.
#include "common/base/list.h"
#include "common/mesh/built.h"

#include <stdlib.h>

enum { AIR = 0, MAX_TYPES = 255, FACE_BITS = 3 };

typedef struct Mesher {
    const rast_voxels_desc *desc;
    bool hides[MAX_TYPES + 1]; // by block value: it hides any face behind it
    LIST(uint32_t) faces;      // a block's number, then FACE_BITS for the face
} Mesher;

static bool check_desc(const rast_voxels_desc *desc, rast_error *error) {
    if (!desc || !desc->blocks || !desc->types || desc->type_count > MAX_TYPES) {
        return fail(error, "voxels need blocks, and up to %d types", MAX_TYPES);
    }
    const int64_t layer = (int64_t)desc->width * desc->depth;
    if (desc->width < 1 || desc->height < 1 || desc->depth < 1 || desc->width > RAST_MAX_SIZE ||
        desc->height > RAST_MAX_SIZE || desc->depth > RAST_MAX_SIZE ||
        layer * desc->height > RAST_MAX_BLOCKS) {
        return fail(error, "a volume is from 1 to %d blocks a side, and up to %d in all",
                    RAST_MAX_SIZE, RAST_MAX_BLOCKS);
    }
    return !desc->first_id.set || desc->first_id.value + layer * desc->height - 1 <= INT32_MAX ||
           fail(error, "first_id leaves no room for the last block's ID");
}

// One row of blocks along x. `rows` holds it and its four neighbours, by face; NULL is air.
static bool find_faces_in_row(Mesher *mesher, const uint8_t *row, const uint8_t *const rows[],
                              rast_error *error) {
    const size_t width = (size_t)mesher->desc->width;
    const size_t first = (size_t)(row - mesher->desc->blocks);
    for (size_t x = 0; x < width; x++) {
        if (row[x] > mesher->desc->type_count) {
            return fail(error, "block %zu is of type %d, but there are %zu types", first + x,
                        row[x], mesher->desc->type_count);
        }
        for (size_t face = 0; row[x] != AIR && face < RAST_FACE_COUNT; face++) {
            const size_t beside = x + (face == RAST_FACE_RIGHT) - (face == RAST_FACE_LEFT);
            const uint8_t neighbour = rows[face] && beside < width ? rows[face][beside] : AIR;
            if (neighbour != row[x] && !mesher->hides[neighbour] &&
                !list_push(&mesher->faces, (uint32_t)((first + x) << FACE_BITS | face))) {
                return fail_memory(error);
            }
        }
    }
    return mesher->faces.count <= RAST_MAX_VERTICES / 4 ||
           fail(error, "the volume has more than %d faces", RAST_MAX_VERTICES / 4);
}

static bool find_faces(Mesher *mesher, rast_error *error) {
    const rast_voxels_desc *desc = mesher->desc;
    const size_t width = (size_t)desc->width, layer = width * (size_t)desc->depth;
    for (size_t i = 0; i < desc->type_count; i++) {
        mesher->hides[i + 1] = !desc->types[i].see_through;
    }
    const uint8_t *row = desc->blocks;
    for (int32_t y = 0; y < desc->height; y++) {
        for (int32_t z = 0; z < desc->depth; z++, row += width) {
            const uint8_t *const rows[RAST_FACE_COUNT] = {
                [RAST_FACE_RIGHT] = row,
                [RAST_FACE_LEFT] = row,
                [RAST_FACE_TOP] = y + 1 < desc->height ? row + layer : NULL,
                [RAST_FACE_BOTTOM] = y > 0 ? row - layer : NULL,
                [RAST_FACE_FRONT] = z + 1 < desc->depth ? row + width : NULL,
                [RAST_FACE_BACK] = z > 0 ? row - width : NULL,
            };
            if (!find_faces_in_row(mesher, row, rows, error)) {
                return false;
            }
        }
    }
    return true;
}

// Whole numbers this small add exactly, so the float mode does not matter.
static void add_face(Built *built, const rast_voxels_desc *desc, uint32_t block, uint32_t face) {
    const rast_block_type *type = &desc->types[desc->blocks[block] - 1];
    const uint32_t x = block % (uint32_t)desc->width, row = block / (uint32_t)desc->width;
    const uint32_t z = row % (uint32_t)desc->depth, y = row / (uint32_t)desc->depth;
    const int32_t type_id = type->id.set ? type->id.value : RAST_NO_ID;
    const uint32_t first = (uint32_t)built->geometry.vertex_count;
    for (uint32_t i = 0; i < 4; i++) {
        const rast_vec3 corner = CUBE_FACES[face].corners[i];
        built_add_vertex(built,
                         (rast_vec3){(float)x + corner.x, (float)y + corner.y, (float)z + corner.z},
                         QUAD_CORNERS[i], CUBE_FACES[face].normal);
        built->slots[first + i] = type->cells[face];
        if (built->ids) {
            built->ids[first + i] =
                desc->first_id.set ? desc->first_id.value + (int32_t)block : type_id;
        }
    }
    built_add_quad(built, first, first + 1, first + 2, first + 3);
}

static bool gives_ids(const rast_voxels_desc *desc) {
    bool any = desc->first_id.set;
    for (size_t i = 0; i < desc->type_count; i++) {
        any |= desc->types[i].id.set;
    }
    return any;
}

rast_geometry *rast_build_voxels(const rast_voxels_desc *desc, rast_error *error) {
    Mesher mesher = {.desc = desc};
    Built *built = NULL;
    if (check_desc(desc, error) && find_faces(&mesher, error)) {
        built = built_create(mesher.faces.count * 4, mesher.faces.count * 6,
                             BUILT_SLOTS | (gives_ids(desc) ? BUILT_IDS : 0), error);
    }
    for (size_t i = 0; built && i < mesher.faces.count; i++) {
        const uint32_t face = mesher.faces.items[i];
        add_face(built, desc, face >> FACE_BITS, face & ((1 << FACE_BITS) - 1));
    }
    free(mesher.faces.items);
    if (!built) {
        return NULL;
    }
    built->geometry.upright = false;
    return &built->geometry;
}
