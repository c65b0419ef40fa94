// Thins out rings of points without letting them cross.
#ifndef COMMON_MESH_SIMPLIFY_H
#define COMMON_MESH_SIMPLIFY_H

#include "common/mesh/triangulate.h"

// Takes rings whose points are in order. Each point that is dropped stays within `tolerance` of the
// edge that replaces it, and every ring is kept.
bool rings_simplify(Rings *rings, double tolerance, rast_error *error);

#endif
