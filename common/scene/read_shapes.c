// Meshes that a builder makes.
#include "common/scene/reader.h"

#include <rastrum/image.h>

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

static bool read_sphere(const Field *field, SceneMesh *mesh) {
    float radius = 0;
    int32_t segments = 0;
    const Key keys[] = {
        {"shape", read_nothing, NULL},
        {"radius", read_float, &radius},
        {"segments", read_segments, &segments},
        {"normals", read_nothing, NULL},
        {0},
    };
    return read_object(field, keys) && field_require(field, "radius") &&
           mesh_from_built(mesh, rast_build_sphere(radius, segments, field->reader->error), field);
}

static bool read_box(const Field *field, SceneMesh *mesh) {
    rast_vec3 size = {1, 1, 1};
    const rast_sheet *sheet = NULL;
    Field faces = {0};
    int32_t cells[RAST_FACE_COUNT];
    const Key keys[] = {
        {"shape", read_nothing, NULL},
        {"size", read_scale, &size},
        {"sheet", read_sheet_name, (void *)&sheet},
        {"cells", read_later, &faces},
        {"normals", read_nothing, NULL},
        {0},
    };
    return read_object(field, keys) && (!faces.json || read_face_cells(&faces, sheet, cells)) &&
           mesh_from_built(
               mesh, rast_build_box(size, faces.json ? cells : NULL, field->reader->error), field);
}

static bool read_contour(const Field *field, void *value) {
    rast_contour *contour = value;
    void *points = NULL;
    const bool ok = read_array(field, read_vec2, sizeof(rast_vec2), &points, &contour->count);
    contour->points = points;
    return ok;
}

static bool read_hole(const Field *field, void *contours) {
    return read_contour(field, (rast_contour *)contours + 1 + field->index);
}

static bool read_polygon(const Field *field, SceneMesh *mesh) {
    const Field holes = field_member(field, "holes");
    const size_t count = 1 + json_array_size(holes.json);
    rast_contour *contours = reader_scratch(field->reader, count * sizeof *contours);
    const Key keys[] = {
        {"shape", read_nothing, NULL},
        {"points", read_contour, contours},
        {"holes", read_nothing, NULL},
        {0},
    };
    return contours && read_object(field, keys) && field_require(field, "points") &&
           read_each_item(&holes, read_hole, contours) &&
           mesh_from_built(mesh, rast_build_polygon(contours, count, field->reader->error), field);
}

static bool choose_texels(rast_outline_desc *desc, const rast_image *image, const Field *field) {
    rast_rect region = {0, 0, image->width, image->height};
    if (field->json && !read_region(field, &region)) {
        return false;
    }
    if (region.x < 0 || region.y < 0 || region.width > image->width - region.x ||
        region.height > image->height - region.y) {
        return field_fail(field, "it is not inside the %dx%d image", image->width, image->height);
    }
    desc->width = region.width;
    desc->height = region.height;
    desc->stride = (size_t)image->width * 4;
    desc->pixels = image->pixels + (size_t)region.y * desc->stride + (size_t)region.x * 4;
    return true;
}

static bool read_outline(const Field *field, SceneMesh *mesh) {
    rast_error *error = field->reader->error;
    rast_outline_desc desc = {0};
    const char *path = NULL;
    Field region = {0};
    const Key keys[] = {
        {"shape", read_nothing, NULL},
        {"file", read_path, (void *)&path},
        {"region", read_later, &region},
        {"alpha_cutoff", read_share, &desc.alpha_cutoff},
        {"tolerance", read_float, &desc.tolerance},
        {"pivot", read_pair, &desc.pivot},
        {0},
    };
    rast_image image = {0};
    const bool ok = read_object(field, keys) && field_require(field, "file") &&
                    (rast_image_load(&image, path, error) || field_blame(field)) &&
                    choose_texels(&desc, &image, &region) &&
                    mesh_from_built(mesh, rast_build_outline(&desc, error), field);
    rast_image_free(&image);
    return ok;
}

KEYWORD_READER(read_shape_name, "rect", "circle", "ring", "sphere", "box", "polygon", "outline",
               "tilemap", "voxels")
static ShapeReader *const SHAPE_READERS[] = {read_rect_shape, read_circle,  read_ring,
                                             read_sphere,     read_box,     read_polygon,
                                             read_outline,    read_tilemap, read_voxels};

bool read_shape(const Field *field, SceneMesh *mesh) {
    const Field name = field_member(field, "shape");
    int shape = 0;
    return read_shape_name(&name, &shape) && SHAPE_READERS[shape](field, mesh);
}
