#include "common/light/surface.h"

#include "common/base/embed.h"
#include "common/draw/context.h"
#include "common/draw/material.h"
#include "common/glsl/headers.h"
#include "common/light/sight.h"
#include "common/light/table.h"
#include "common/mesh/sheet.h"

#include <stdio.h>
#include <stdlib.h>

EMBED(LIT_SHADER, FILE_TEXT("common/light/lit.frag"));

// The bits of RAST_FEATURES in lighting.glsl.
enum {
    IS_LIT = 1,
    IS_3D = 2,
    HAS_NORMALS = 4,
    HAS_FACES = 8,
    HAS_NORMAL_MAP = 16,
    HAS_HIGHLIGHT = 32,
    IS_PREMULTIPLIED = 64,
    FEATURE_SETS = 128,
};

enum { DEFAULT_SHININESS = 32, MOST_ATTEMPTS = 8, VOTING_TRIANGLES = 8 };

static const uint32_t SLOT_COUNTS[] = {0, 1, 4, 8, 16, RAST_MAX_SLOTS};

// The uniform rast_surface.
typedef struct SurfaceValues {
    float eye[4], emissive[3], highlight;
    float shininess, front_side, green_way, features;
} SurfaceValues;

// What a context keeps once it has met a lit draw.
struct Lighter {
    Handle handle;
    rast_material *materials[FEATURE_SETS][COUNT_OF(SLOT_COUNTS)]; // compiled when first needed
    Sight sight;
    const View *view; // that it is of
    uint64_t serial;  // of the queue that holds that view
};

static rast_context *context_of(const Recorder *recorder) {
    return recorder->queue.target->handle.ctx;
}

bool surfaces_begin(Recorder *recorder, const rast_lighting *lighting) {
    recorder->first_serial = recorder->serial;
    if (lighting && lighting->handle.ctx != context_of(recorder)) {
        return fail(&recorder->error, "the pass's lighting belongs to another context");
    }
    if (lighting) {
        recorder->lighting = lighting->data;
        recorder->lighting->shared.references++;
    }
    return true;
}

void surfaces_end(Recorder *recorder) {
    if (recorder->lighting) {
        shared_release(&recorder->lighting->shared);
        recorder->lighting = NULL;
    }
}

LightingData *surface_lighting(const Recorder *recorder, const rast_state *state) {
    const rast_surface *surface = surface_of(state);
    if (surface->lit == RAST_OFF) {
        return NULL;
    }
    if (surface->lighting) {
        return surface->lighting->data;
    }
    const bool overlay = state->camera && state->camera->type != recorder->view.camera.type;
    return overlay && surface->lit == RAST_AUTO ? NULL : recorder->lighting;
}

const rast_texture *surface_normal_map(const rast_draw_desc *desc) {
    const rast_surface *surface = surface_of(&desc->state);
    const rast_sheet *sheet = surface->normal_sheet;
    const int32_t cell = desc->texture ? desc->texture->cell : NO_CELL;
    if (!sheet || cell == NO_CELL) {
        return surface->normal_map;
    }
    return cell < sheet_cell_count(sheet) ? sheet->cells[cell] : NULL;
}

static bool check_surface(const rast_draw_desc *desc, const rast_context *ctx, rast_error *error) {
    const rast_surface *surface = desc->state.surface;
    const rast_texture *map = surface_normal_map(desc);
    if (!within(surface->lit, RAST_OFF)) {
        return fail(error, "surface.lit is not one of its type's values");
    }
    if (!within((unsigned)surface->layer, RAST_LAYER_COUNT - 1)) {
        return fail(error, "the layer is %d; it must be from 0 to %d", surface->layer,
                    RAST_LAYER_COUNT - 1);
    }
    if (!(surface->highlight >= 0 && surface->shininess >= 0 &&
          isfinite(surface->highlight + surface->shininess))) {
        return fail(error, "the highlight and shininess must be finite, and not negative");
    }
    if ((surface->lighting && surface->lighting->handle.ctx != ctx) ||
        (map && map->handle.ctx != ctx)) {
        return fail(error, "the lighting or the normal map belongs to another context");
    }
    return !surface->normal_sheet || !desc->texture || desc->texture->cell == NO_CELL ||
           sheet_check_cell(surface->normal_sheet, desc->texture->cell, error) ||
           fail_in(error, "the normal map");
}

static void destroy_lighter(Handle *handle) {
    handle_close(handle);
    free(handle);
}

static Lighter *lighter_for(Recorder *recorder, const View *view) {
    rast_context *ctx = context_of(recorder);
    if (!ctx->lighter) {
        ctx->lighter = calloc(1, sizeof *ctx->lighter);
        if (!ctx->lighter) {
            (void)fail_memory(&recorder->error);
            return NULL;
        }
        handle_open(&ctx->lighter->handle, ctx, destroy_lighter);
    }
    Lighter *lighter = ctx->lighter;
    if (lighter->view != view || lighter->serial != recorder->serial) {
        const rast_target *target = recorder->queue.target;
        lighter->sight = sight_of_view(view, target->width, target->height);
        lighter->view = view;
        lighter->serial = recorder->serial;
    }
    return lighter;
}

static rast_material *built_in_material(Recorder *recorder, Lighter *lighter, unsigned features,
                                        const DrawState *state) {
    size_t size = state->textures[0] != NULL || state->texture_count > 1;
    while (size && SLOT_COUNTS[size] < state->texture_count) {
        size++;
    }
    rast_material **material = &lighter->materials[features][size];
    if (!*material) {
        char numbers[2][16];
        snprintf(numbers[0], sizeof numbers[0], "%u", features);
        snprintf(numbers[1], sizeof numbers[1], "%u", SLOT_COUNTS[size]);
        const rast_name_pair defines[] = {{"RAST_FEATURES", numbers[0]}, {"SLOTS", numbers[1]}};
        const rast_material_desc desc = {
            .fragment = {LIT_SHADER, "lit.frag"},
            .prelude = {glsl_header("rastrum/lighting.glsl"), "lighting.glsl"},
            .defines = defines,
            .define_count = 2};
        *material = material_compile(context_of(recorder), &desc, &recorder->error);
        if (*material) {
            (*material)->data->built_in = true;
        }
    }
    return *material;
}

static Vector vertex_vector(const Draw *draw, Attribute attribute, size_t corner) {
    const rast_vec3 *values = draw->vertices->arrays[attribute];
    return vector_widen(values[draw->indices[corner] + (uint32_t)draw->base_vertex]);
}

// A few triangles say on which side of its faces a mesh has its normals, so that neither its
// winding nor the draw's `front` can light it inside out.
static bool normals_face_clockwise(const Draw *draw) {
    const size_t count = draw->index_count / 3, step = divide_up(count, VOTING_TRIANGLES);
    int votes = 0;
    for (size_t first = step / 2 * 3; first < 3 * count; first += 3 * step) {
        const Vector a = vertex_vector(draw, ATTRIBUTE_POSITION, first);
        const Vector face = cross(minus(vertex_vector(draw, ATTRIBUTE_POSITION, first + 1), a),
                                  minus(vertex_vector(draw, ATTRIBUTE_POSITION, first + 2), a));
        const double agreement = dot(face, vertex_vector(draw, ATTRIBUTE_NORMAL, first));
        votes += (agreement < 0) - (agreement > 0);
    }
    return votes > 0;
}

// 1 if the normals lie on the side for which gl_FrontFacing holds, else -1.
static float front_side(const rast_draw_desc *desc, const Draw *draw, const Sight *sight) {
    const Matrix model = matrix_widen(desc->model ? desc->model : &IDENTITY);
    const int flips = normals_face_clockwise(draw) + matrix_mirrors(&model) + sight->mirrored +
                      (desc->state.front == RAST_CW);
    return flips % 2 ? -1 : 1;
}

static unsigned find_features(const rast_draw_desc *desc, const Draw *draw, const DrawState *state,
                              const LightingData *lighting) {
    const rast_surface *surface = surface_of(&desc->state);
    const bool flat = lighting->space == RAST_SPACE_AUTO
                          ? state->view->camera.type == RAST_CAMERA_PIXELS
                          : lighting->space == RAST_SPACE_2D;
    const bool faces = state->primitive == PRIMITIVE_TRIANGLE && !state->wireframe;
    const bool mapped = faces && surface_normal_map(desc);
    const unsigned normals = draw->vertices->arrays[ATTRIBUTE_NORMAL] ? HAS_NORMALS : 0;
    return IS_LIT | (flat ? 0 : IS_3D | normals | (faces ? HAS_FACES : 0)) |
           (mapped ? HAS_NORMAL_MAP : 0) |
           (surface->highlight > 0 && (mapped || !flat) ? HAS_HIGHLIGHT : 0) |
           (desc->state.blend == RAST_BLEND_PREMULTIPLIED ? IS_PREMULTIPLIED : 0);
}

static SurfaceValues find_values(const Recorder *recorder, const rast_draw_desc *desc,
                                 const Draw *draw, const Sight *sight, unsigned features) {
    const rast_surface *surface = surface_of(&desc->state);
    const rast_texture *map = surface_normal_map(desc);
    const bool two_sided = features & HAS_NORMALS && features & HAS_FACES;
    SurfaceValues values = {
        .highlight = surface->highlight,
        .shininess = surface->shininess > 0 ? surface->shininess : DEFAULT_SHININESS,
        .front_side = two_sided ? front_side(desc, draw, sight) : 1,
        .green_way = map && surface->green_down != map->image->flipped ? 1 : -1,
        .features = (float)features,
    };
    memcpy(values.eye, sight->eye, sizeof values.eye);
    if (surface->emissive.set) {
        float rgba[4];
        recorder_color(recorder, &surface->emissive, rgba);
        memcpy(values.emissive, rgba, sizeof values.emissive);
    }
    return values;
}

// A pass makes one table for each layer. Draws whose cameras see more have it made anew, for all
// that has been seen, or in the end for everywhere.
static TextureImage *table_for(Recorder *recorder, LightingData *lighting, TableRequest request) {
    LayerTable *table = &lighting->tables[__builtin_ctz(lighting->alike[request.layer])];
    const bool current =
        table->image && table->pass == recorder->first_serial && table->flat == request.flat;
    if (current && box_holds(&table->bounds, &request.bounds)) {
        return table->image;
    }
    if (current) {
        request.bounds =
            table->attempts < MOST_ATTEMPTS ? box_union(table->bounds, request.bounds) : EVERYWHERE;
        request.pixel = 0;
    }
    TextureImage *image = table_build(&request, &recorder->error);
    if (image) {
        if (table->image) {
            shared_retire(&table->image->shared);
        }
        *table = (LayerTable){image, recorder->first_serial, request.flat, request.bounds,
                              current ? table->attempts + 1 : 1};
    }
    return image;
}

// A vertex shader with matrices of its own may show any part of the world.
static bool follows_camera(const Shader *shader) {
    bool follows = !shader->units[STAGE_VERTEX];
    for (size_t i = 0; !follows && i < shader->uniforms.count; i++) {
        follows = shader->uniforms.items[i].meaning == UNIFORM_IS_VIEW_PROJECTION;
    }
    return follows;
}

static bool bind_table(Recorder *recorder, const rast_draw_desc *desc, const Sight *sight,
                       unsigned features, DrawState *state) {
    LightingData *lighting = surface_lighting(recorder, &desc->state);
    const rast_target *target = recorder->queue.target;
    const bool follows = follows_camera(state_shader(state));
    const TableRequest request = {
        .lighting = lighting,
        .layer = surface_of(&desc->state)->layer,
        .flat = !(features & IS_3D),
        .linear = target->linear,
        .bounds = follows ? sight->bounds : EVERYWHERE,
        .pixel = follows ? sight->pixel : 0,
        .pixels = (size_t)target->width * (size_t)target->height,
    };
    state->table = table_for(recorder, lighting, request);
    return state->table && recorder_hold(recorder, &state->table->shared);
}

static bool bind_normal_map(Recorder *recorder, const rast_texture *map, TextureImage **image) {
    *image = recorder->queue.target->linear ? texture_as_data(map->image) : map->image;
    return *image || fail_memory(&recorder->error);
}

// The uniforms of lighting.glsl: rast_surface, and after it rast_normal_map. NULL if the shader
// does not include it.
static const ShaderUniform *lighting_uniforms(const Shader *shader) {
    for (size_t i = 0; i + 1 < shader->uniforms.count; i++) {
        const ShaderUniform *uniform = &shader->uniforms.items[i];
        if (sizeof(Cell) * uniform->type->size * uniform->length == sizeof(SurfaceValues) &&
            uniform[1].type == &TYPE_SAMPLER && strcmp(uniform->name, "rast_surface") == 0) {
            return uniform;
        }
    }
    return NULL;
}

bool surface_resolve(Recorder *recorder, const rast_draw_desc *desc, const Draw *draw,
                     TextureImage **images, DrawState *state) {
    if (desc->state.surface && !check_surface(desc, context_of(recorder), &recorder->error)) {
        return false;
    }
    const LightingData *lighting = surface_lighting(recorder, &desc->state);
    rast_material *material = (rast_material *)desc->material; // only its hidden uniforms change
    if (material ? !lighting_uniforms(material->data->shader) : !lighting) {
        return !material || material_resolve(recorder, material, desc, images, state);
    }
    Lighter *lighter = lighter_for(recorder, state->view);
    const unsigned features = lighting ? find_features(desc, draw, state, lighting) : 0;
    if (!lighter ||
        !(material = material ? material : built_in_material(recorder, lighter, features, state))) {
        return false;
    }
    const ShaderUniform *uniforms = lighting_uniforms(material->data->shader);
    const SurfaceValues values = find_values(recorder, desc, draw, &lighter->sight, features);
    material_overwrite(material, uniforms->address, &values, sizeof values);
    return material_resolve(recorder, material, desc, images, state) &&
           (!(features & HAS_NORMAL_MAP) ||
            bind_normal_map(recorder, surface_normal_map(desc), &images[uniforms[1].first_unit])) &&
           (!lighting || bind_table(recorder, desc, &lighter->sight, features, state));
}
