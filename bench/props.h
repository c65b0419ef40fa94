// The pictures, meshes and arrangements that the workloads share. All come from the load's seed.
#ifndef BENCH_PROPS_H
#define BENCH_PROPS_H

#include "bench/load.h"

typedef enum Alpha {
    ALPHA_SOLID,
    ALPHA_BLOB,  // a round patch with a soft rim, in each cell
    ALPHA_HAZE,  // see-through all over
    ALPHA_GLASS, // the same, premultiplied
} Alpha;

typedef struct Art {
    int32_t width, height; // the height defaults to the width
    Alpha alpha;
    int32_t cells; // a side; default 1
    bool mipmaps, nearest;
    rast_wrap wrap;
} Art;

// Coloured bands with some grain, in the load's memory.
rast_texture_desc paint_pixels(Load *load, Art art);
const rast_texture *paint(Load *load, Art art);
// Sets the load's sheet.
void cut_sheet(Load *load, Art art, int32_t cell_side);

// Opaque, with back faces culled.
extern const rast_state SOLID;

// `sprite` at a random place and angle, with a random tint and a side near `side`.
rast_sprite tossed(Load *load, rast_sprite sprite, float side);
void scatter(Load *load, int32_t count, rast_sprite sprite, float side);

// `sprite` over the whole target.
rast_sprite covering(const Load *load, rast_sprite sprite);

// Loose primitives with a colour for each vertex, in the load's memory.
typedef struct Soup {
    rast_topology topology; // triangles, lines or points
    int32_t count;
    float length, breadth; // of the turned box that holds each
} Soup;
rast_geometry cook_soup(Load *load, Soup soup);

void look_at(Load *load, rast_vec3 eye, rast_vec3 target);

// Squashed spheres of segments^2 triangles, in front of a camera that this sets.
void add_pebbles(Load *load, int32_t count, int32_t segments, float radius, rast_draw_desc draw);

// Rolling hills, side by TERRAIN_HEIGHT by side blocks, of two types.
enum { TERRAIN_HEIGHT = 32 };
rast_voxels_desc grow_terrain(Load *load, int32_t side);
void look_over_terrain(Load *load, int32_t side);

#endif
