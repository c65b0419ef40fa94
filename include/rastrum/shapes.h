// Builders of geometry. Each returns arrays for rast_mesh_create or for a draw, with UVs, normals
// and 32-bit indices, or NULL on failure. Sizes are taken as given: a size of 0 draws nothing.
//
// All but voxels are `upright`: the right way up, and counter-clockwise from the front, under every
// camera. Where a face wears a cell of a sheet, the cell's number is its slot and its UVs span the
// cell: see rast_sheet_mesh_create.
#ifndef RASTRUM_SHAPES_H
#define RASTRUM_SHAPES_H

#include "mesh.h"

enum {
    RAST_MAX_SEGMENTS = 4096,
    RAST_MAX_POLYGON_POINTS = 1 << 16,
    RAST_MAX_TRACED_POINTS = 1 << 20, // corners of an image's outline, before it is simplified
    RAST_MAX_TILES = 1 << 24,
    RAST_MAX_BLOCKS = 1 << 28,
};

// For what a builder returned. Accepts NULL.
RAST_API void rast_geometry_free(rast_geometry *geometry);

// `pivot` is the point that lies at the origin, as a share of the size from the top left.
RAST_API rast_geometry *rast_build_rect(rast_vec2 size, rast_vec2 pivot, rast_error *error);

// Centred on the origin, with UVs that span the bounding square. `segments` is from 3 to
// RAST_MAX_SEGMENTS, or 0 for 64.
RAST_API rast_geometry *rast_build_circle(float radius, int32_t segments, rast_error *error);
RAST_API rast_geometry *rast_build_ring(float radius, float inner_radius, int32_t segments,
                                        rast_error *error);

// Centred on the origin, with `segments` around it and half as many from pole to pole. The top of
// the texture is the top pole, and its middle faces +z.
RAST_API rast_geometry *rast_build_sphere(float radius, int32_t segments, rast_error *error);

// The faces of a box or a block: +x, -x, up, down, +z and -z.
typedef enum rast_face {
    RAST_FACE_RIGHT,
    RAST_FACE_LEFT,
    RAST_FACE_TOP,
    RAST_FACE_BOTTOM,
    RAST_FACE_FRONT,
    RAST_FACE_BACK,
    RAST_FACE_COUNT,
} rast_face;

// Centred on the origin. `cells` has one for each rast_face, or is NULL.
RAST_API rast_geometry *rast_build_box(rast_vec3 size, const int32_t *cells, rast_error *error);

// A closed run of points, in either direction, with y pointing down.
typedef struct rast_contour {
    const rast_vec2 *points;
    size_t count;
} rast_contour;

// Fills contours, which may be concave. One inside another is a hole, and one inside a hole is an
// island. Contours that cross or touch are refused. UVs span the bounding box.
RAST_API rast_geometry *rast_build_polygon(const rast_contour *contours, size_t count,
                                           rast_error *error);

typedef struct rast_outline_desc {
    int32_t width, height;
    const void *pixels;       // bytes R, G, B, A, top row first
    size_t stride;            // bytes; default: a packed row
    rast_number alpha_cutoff; // a texel with less alpha is outside; default 0.5
    float tolerance; // how far, in texels, the outline may stray; 0 follows each texel's edge
    rast_vec2 pivot; // as for a rect
} rast_outline_desc;

// The shape of an image's alpha, with its holes and islands, one unit a texel. UVs span the image.
RAST_API rast_geometry *rast_build_outline(const rast_outline_desc *desc, rast_error *error);

// A quad for each of columns * rows cells, which go row by row from the top left, where the origin
// is. A negative cell leaves a gap.
RAST_API rast_geometry *rast_build_tilemap(const int32_t *cells, int32_t columns, int32_t rows,
                                           rast_vec2 tile_size, rast_error *error);

// A tile map of UTF-8 text, a row for each line. `alphabet` has the character of each cell in
// order; NULL is ASCII from the space on. A space that is not in the alphabet leaves a gap.
RAST_API rast_geometry *rast_build_text(const char *text, const char *alphabet, rast_vec2 tile_size,
                                        rast_error *error);

typedef struct rast_block_type {
    int32_t cells[RAST_FACE_COUNT];
    rast_entity id;   // what picking a block of this type gives
    bool see_through; // hides only the faces of blocks of its own type, as glass or water does
} rast_block_type;

typedef struct rast_voxels_desc {
    int32_t width, height, depth; // along x, y (up) and z
    // Block (x, y, z) is number x + width * (z + depth * y), and fills the unit cube from there.
    // 0 is air, and n is types[n - 1].
    const uint8_t *blocks;
    const rast_block_type *types;
    size_t type_count;
    rast_entity first_id; // in place of its type's ID, each block gets this plus its number
} rast_voxels_desc;

// Only the faces that no neighbour hides.
RAST_API rast_geometry *rast_build_voxels(const rast_voxels_desc *desc, rast_error *error);

typedef enum rast_normals {
    RAST_NORMALS_SMOOTH, // shared by the vertices at one position, so a UV seam does not show
    RAST_NORMALS_FLAT,   // makes a list of triangles with vertices of their own
} rast_normals;

// A copy of triangle geometry, with normals on its counter-clockwise side.
RAST_API rast_geometry *rast_build_normals(const rast_geometry *geometry, rast_normals kind,
                                           rast_error *error);

#endif
