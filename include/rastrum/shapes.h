// Builders of geometry. Each returns arrays for rast_mesh_create or for a draw, with UVs, normals
// and 32-bit indices, or NULL on failure. Sizes are taken as given: a size of 0 draws nothing.
//
// Shapes are `upright`: the right way up, and counter-clockwise from the front, under every camera.
#ifndef RASTRUM_SHAPES_H
#define RASTRUM_SHAPES_H

#include "mesh.h"

enum { RAST_MAX_SEGMENTS = 4096 };

// For what a builder returned. Accepts NULL.
RAST_API void rast_geometry_free(rast_geometry *geometry);

// `pivot` is the point that lies at the origin, as a share of the size from the top left.
RAST_API rast_geometry *rast_build_rect(rast_vec2 size, rast_vec2 pivot, rast_error *error);

// Centred on the origin, with UVs that span the bounding square. `segments` is from 3 to
// RAST_MAX_SEGMENTS, or 0 for 64.
RAST_API rast_geometry *rast_build_circle(float radius, int32_t segments, rast_error *error);
RAST_API rast_geometry *rast_build_ring(float radius, float inner_radius, int32_t segments,
                                        rast_error *error);

#endif
