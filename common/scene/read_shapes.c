// Meshes that a builder makes.
#include "common/scene/reader.h"

#include <rastrum/shapes.h>

typedef bool ShapeReader(const Field *field, SceneMesh *mesh);

// Takes what a builder returned, which may be NULL.
static bool mesh_from_built(SceneMesh *mesh, rast_geometry *built, const Field *field) {
    const bool ok = built ? mesh_from_geometry(mesh, built, field) : field_blame(field);
    rast_geometry_free(built);
    return ok;
}

static bool read_segments(const Field *field, void *value) {
    return read_int_between(field, 3, RAST_MAX_SEGMENTS, value);
}

static bool read_rect_shape(const Field *field, SceneMesh *mesh) {
    rast_vec2 size = {1, 1}, pivot = {0, 0};
    const Key keys[] = {
        {"shape", read_nothing, NULL},
        {"size", read_pair, &size},
        {"pivot", read_pair, &pivot},
        {0},
    };
    return read_object(field, keys) &&
           mesh_from_built(mesh, rast_build_rect(size, pivot, field->reader->error), field);
}

static bool read_circle(const Field *field, SceneMesh *mesh) {
    float radius = 0, inner_radius = 0;
    int32_t segments = 0;
    const Key keys[] = {
        {"shape", read_nothing, NULL},
        {"radius", read_float, &radius},
        {"inner_radius", read_float, &inner_radius},
        {"segments", read_segments, &segments},
        {0},
    };
    return read_object(field, keys) && field_require(field, "radius") &&
           mesh_from_built(
               mesh, rast_build_ring(radius, inner_radius, segments, field->reader->error), field);
}

static bool read_ring(const Field *field, SceneMesh *mesh) {
    return read_circle(field, mesh) && field_require(field, "inner_radius");
}

KEYWORD_READER(read_shape_name, "rect", "circle", "ring")
static ShapeReader *const SHAPE_READERS[] = {read_rect_shape, read_circle, read_ring};

bool read_shape(const Field *field, SceneMesh *mesh) {
    const Field name = field_member(field, "shape");
    int shape = 0;
    return read_shape_name(&name, &shape) && SHAPE_READERS[shape](field, mesh);
}
