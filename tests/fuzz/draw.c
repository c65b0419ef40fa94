// Fuzzes the drawing API. An input is a tape of choices, which ends in zeros: the defaults.
//
// Each array is a block of its own, of exactly its size, and is freed as soon as the call that
// borrows it returns. So AddressSanitizer sees a read past its end, or a pointer that was kept.
#include "tests/fuzz/twins.h"
#include "tests/support/random.h"

#include <float.h>
#include <math.h>
#include <rastrum/explain.h>
#include <stdlib.h>

enum { TEXTURES = 3, MOST_BORROWED = 32, MOST_STEPS = 24 };

typedef struct Player {
    const uint8_t *tape, *end;
    rast_context *ctx;
    rast_target *target;
    rast_texture *textures[TEXTURES];
    rast_mesh *mesh;
    rast_material *material;
    rast_lighting *lighting;
    void *borrowed[MOST_BORROWED];
    size_t borrowed_count;
} Player;

// From 0 to count - 1.
static int32_t choice(Player *player, int32_t count) {
    return player->tape < player->end ? *player->tape++ % count : 0;
}

static bool flag(Player *player) {
    return choice(player, 2);
}

static bool seldom(Player *player) {
    return choice(player, 8) == 7;
}

// A value of an enum that ends at `last`, and now and then one that is not in it.
static unsigned member(Player *player, unsigned last) {
    const unsigned byte = (unsigned)choice(player, 256);
    return byte == 254 ? last + 1 : byte % (last + 1);
}

static int32_t integer(Player *player) {
    static const int32_t ODD[] = {INT32_MIN, INT32_MAX, -1, -40, 1 << 16, 1 << 24, INT32_MAX - 9};
    const int32_t byte = choice(player, 256);
    return byte < 240 ? byte % 80 : ODD[(size_t)byte % COUNT_OF(ODD)];
}

// Mostly from 0 to `scale`, in steps that make ties likely.
static float number(Player *player, float scale) {
    static const float ODD[] = {NAN,   INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e-42F, -0.0F, 1e-9F,
                                1e20F, -1e20F,   0x1p15F,   0x1p23F, 0x1p31F,  -1e5F,  4096,  3000};
    const int32_t byte = choice(player, 256);
    if (byte < 208) {
        return (float)(byte < 160 ? byte : 160 - byte) * scale / 128;
    }
    const float rough = (float)choice(player, 256);
    return byte < 240 ? (rough + (float)byte / 37) * scale / 200 : ODD[byte - 240];
}

// An initialiser's parts are evaluated in no set order, so structs are filled through this.
static void fill(Player *player, void *floats, size_t count, float scale) {
    for (size_t i = 0; i < count; i++) {
        const float value = number(player, scale);
        memcpy((uint8_t *)floats + i * sizeof value, &value, sizeof value);
    }
}

static void maybe_fill(Player *player, void *floats, size_t count, float scale) {
    fill(player, floats, flag(player) ? count : 0, scale);
}

static rast_color color(Player *player) {
    rast_color made = {.set = flag(player)};
    fill(player, &made, made.set ? 4 : 0, 1);
    return made;
}

static void *borrow(Player *player, size_t size) {
    return player->borrowed[player->borrowed_count++] = calloc(max_size(size, 1), 1);
}

static void give_back(Player *player) {
    while (player->borrowed_count > 0) {
        free(player->borrowed[--player->borrowed_count]);
    }
}

static rast_rect rect(Player *player) {
    const int32_t x = integer(player), y = integer(player), width = integer(player);
    return (rast_rect){x, y, width, integer(player)};
}

static const rast_mat4 *matrix(Player *player) {
    const int32_t kind = choice(player, 4);
    rast_mat4 *made = kind >= 2 ? borrow(player, sizeof *made) : NULL;
    if (kind == 2) {
        rast_vec3 position = {0}, rotation = {0}, scale = {1, 1, 1};
        maybe_fill(player, &position, 3, 32);
        maybe_fill(player, &rotation, 3, 360);
        maybe_fill(player, &scale, 3, 4);
        *made = rast_mat4_place(position, rotation, scale);
    } else if (kind == 3) {
        fill(player, made, 16, 1);
    }
    return made;
}

static const rast_camera *camera(Player *player) {
    if (!flag(player)) {
        return NULL;
    }
    rast_camera *made = borrow(player, sizeof *made);
    *made = (rast_camera){.eye = {16, 16, 40}, .target = {16, 16, 0}, .height = 40};
    made->type = member(player, RAST_CAMERA_MATRIX);
    if (made->type == RAST_CAMERA_MATRIX) {
        fill(player, &made->matrix, 16, 0.25F);
    } else if (made->type == RAST_CAMERA_PIXELS) {
        maybe_fill(player, &made->position, 5, 8); // and the zoom and size
    } else {
        maybe_fill(player, &made->eye, 6, 64); // and the target
        maybe_fill(player, &made->up, 5, 90);  // and the fov and height
        made->z_near = seldom(player) ? rast_value(number(player, 32)) : made->z_near;
        made->z_far = seldom(player) ? rast_value(number(player, 64)) : made->z_far;
        made->left_handed = flag(player);
    }
    return made;
}

static rast_array array(Player *player, size_t count, rast_format format, float scale) {
    const size_t words = format <= RAST_FORMAT_FLOAT4 ? format : 1;
    const size_t stride = words * 4 + (seldom(player) ? 3 : 0);
    uint8_t *data = borrow(player, count ? (count - 1) * stride + words * 4 : 0);
    for (size_t i = 0; i < count; i++) {
        if (format == RAST_FORMAT_INT32) {
            memcpy(data + i * stride, &(int32_t){integer(player)}, 4);
        } else {
            fill(player, data + i * stride, words, scale);
        }
    }
    return (rast_array){data, stride, format};
}

static void add_indices(Player *player, rast_geometry *made) {
    made->index_type = member(player, RAST_INDEX_8);
    made->index_count = (size_t)choice(player, 60);
    const size_t size = made->index_type <= RAST_INDEX_8 ? 4 >> made->index_type : 4;
    uint8_t *indices = borrow(player, made->index_count * size);
    for (size_t i = 0; i < made->index_count; i++) {
        const int32_t byte = choice(player, 256);
        memcpy(indices + i * size,
               &(int32_t){byte == 254 ? -1 : byte % (int32_t)made->vertex_count}, size);
    }
    made->indices = indices;
}

static const rast_geometry *geometry(Player *player) {
    rast_geometry *made = borrow(player, sizeof *made);
    const size_t count = made->vertex_count = (size_t)(choice(player, 20) + 3) % 20;
    const int32_t has = choice(player, 256);
    made->topology = member(player, RAST_POINTS);
    made->positions = array(player, count, RAST_FORMAT_FLOAT2 + flag(player), 64);
    made->uvs = has & 1 ? array(player, count, RAST_FORMAT_FLOAT2, 2) : made->uvs;
    if (has & 2) {
        made->colors = array(player, count, RAST_FORMAT_FLOAT3 + (unsigned)choice(player, 3), 1);
    }
    made->normals = has & 4 ? array(player, count, RAST_FORMAT_FLOAT3, 1) : made->normals;
    made->ids = has & 8 ? array(player, count, RAST_FORMAT_INT32, 0) : made->ids;
    if (has & 16) {
        made->slots =
            array(player, count, flag(player) ? RAST_FORMAT_INT32 : RAST_FORMAT_FLOAT1, 4);
    }
    made->tilings = has & 32 ? array(player, count, RAST_FORMAT_FLOAT1, 4) : made->tilings;
    made->upright = has & 64;
    if (has & 128 && count > 0) {
        add_indices(player, made);
    }
    return made;
}

static const rast_custom_blend *custom_blend(Player *player) {
    rast_custom_blend *made = borrow(player, sizeof *made);
    for (int i = 0; i < 2; i++) {
        rast_blend_rule *rule = i ? &made->alpha : &made->color;
        rule->src = member(player, RAST_FACTOR_SRC_ALPHA_SATURATE);
        rule->dst = member(player, RAST_FACTOR_SRC_ALPHA_SATURATE);
        rule->equation = member(player, RAST_EQUATION_MAX);
    }
    maybe_fill(player, made->constant, 4, 1);
    return made;
}

static const rast_texture *any_texture(Player *player) {
    return player->textures[choice(player, TEXTURES)];
}

static const rast_surface *surface(Player *player) {
    rast_surface *made = borrow(player, sizeof *made);
    made->lighting = player->lighting;
    made->layer = choice(player, RAST_LAYER_COUNT + 1);
    made->normal_map = any_texture(player);
    maybe_fill(player, &made->highlight, 2, 4); // and the shininess
    made->emissive = color(player);
    return made;
}

static rast_state state(Player *player) {
    rast_state made = {.blend = member(player, RAST_BLEND_CUSTOM)};
    const int32_t has = choice(player, 256);
    made.custom_blend = made.blend == RAST_BLEND_CUSTOM ? custom_blend(player) : NULL;
    made.camera = has & 1 ? camera(player) : NULL;
    if (has & 2) {
        made.scissor = memcpy(borrow(player, sizeof(rast_rect)), (rast_rect[]){rect(player)},
                              sizeof(rast_rect));
    }
    made.alpha_cutoff = has & 4 ? rast_value(number(player, 1)) : made.alpha_cutoff;
    if (has & 8) {
        made.cull = member(player, RAST_CULL_FRONT);
        made.front = member(player, RAST_CW);
    }
    if (has & 16) {
        made.depth = member(player, RAST_DEPTH_NEVER);
        made.depth_write = member(player, RAST_OFF);
        made.write_id = member(player, RAST_OFF);
    }
    if (has & 32) {
        made.wireframe = flag(player);
        maybe_fill(player, &made.line_width, 2, 8); // and the point size
    }
    made.surface = has & 64 && seldom(player) ? surface(player) : NULL;
    return made;
}

static void draw_sprite(Player *player) {
    rast_sprite sprite = {.texture = any_texture(player)};
    fill(player, &sprite.position, 3, 64);
    maybe_fill(player, &sprite.size, 2, 64);
    maybe_fill(player, &sprite.angle, 1, 360);
    maybe_fill(player, &sprite.pivot, 2, 1);
    maybe_fill(player, &sprite.uv, 6, 2);
    sprite.matrix = seldom(player) ? matrix(player) : NULL;
    sprite.tint = color(player);
    sprite.id = flag(player) ? rast_id(integer(player)) : sprite.id;
    sprite.state = state(player);
    sprite.material = flag(player) ? player->material : NULL;
    rast_draw_sprite(player->ctx, &sprite);
}

static void draw_mesh(Player *player) {
    rast_draw_desc draw = {.mesh = flag(player) ? player->mesh : NULL};
    draw.state = state(player);
    draw.model = matrix(player);
    draw.tint = color(player);
    draw.id = flag(player) ? rast_id(integer(player)) : draw.id;
    draw.material = flag(player) ? player->material : NULL;
    maybe_fill(player, &draw.uv, 6, 2);
    if (flag(player)) {
        draw.textures = (const rast_texture *const *)player->textures;
        draw.texture_count = TEXTURES;
    } else {
        draw.texture = any_texture(player);
    }
    rast_range range;
    if (seldom(player)) {
        range.first = (size_t)integer(player);
        range.count = (size_t)integer(player);
        draw.range = &range;
    }
    draw.base_vertex = seldom(player) ? integer(player) : 0;
    draw.geometry = draw.mesh ? NULL : geometry(player);
    rast_draw(player->ctx, &draw);
}

static void change_texture(Player *player) {
    rast_texture **texture = &player->textures[choice(player, TEXTURES)];
    rast_texture_desc desc = {.width = choice(player, 20) + 1};
    desc.height = choice(player, 12) + 1;
    const size_t count = (size_t)desc.width * (size_t)desc.height;
    uint32_t *texels = borrow(player, count * sizeof *texels);
    Random random = {(uint64_t)choice(player, 256)};
    const int32_t alphas = choice(player, 3); // all opaque, some clear, or any
    for (size_t i = 0; i < count; i++) {
        texels[i] = random_bits(&random) | (alphas < 2 ? 0xff000000 : 0);
        texels[i] &= alphas == 1 && one_in(&random, 2) ? 0xffffff : UINT32_MAX;
    }
    desc.pixels = texels;
    desc.region = seldom(player) ? rect(player) : desc.region;
    desc.filter = member(player, RAST_FILTER_NEAREST);
    desc.mipmaps = member(player, RAST_OFF);
    desc.wrap_u = member(player, RAST_WRAP_MIRROR);
    desc.wrap_v = member(player, RAST_WRAP_MIRROR);
    desc.bleed = member(player, RAST_OFF);
    desc.flip_y = flag(player);
    desc.data = seldom(player);
    if (*texture && flag(player)) {
        rast_texture_update(*texture, &desc, NULL);
    } else {
        rast_texture_destroy(*texture);
        *texture = rast_texture_create(player->ctx, &desc, NULL);
    }
}

static void change_mesh(Player *player) {
    if (player->mesh && flag(player)) {
        rast_mesh_update(player->mesh, geometry(player), NULL);
    } else {
        rast_mesh_destroy(player->mesh);
        player->mesh = rast_mesh_create(player->ctx, geometry(player), NULL);
    }
}

static void change_material(Player *player) {
    static const rast_material_desc MATERIALS[] = {
        {.fragment.text =
             "uniform vec4 k; uniform sampler2D u_texture; in vec2 v_uv; in vec4 v_color;"
             " void main() { if (v_uv.x > k.w + 1.) discard;"
             " gl_FragColor = texture(u_texture, v_uv * k.x) * v_color; }"},
        {.fragment.text = "uniform vec4 k; in vec2 v_uv; in vec3 v_normal;"
                          " void main() { gl_FragColor = vec4(dFdx(v_uv),"
                          " v_normal.x + k.x, gl_FrontFacing ? 1. : gl_FragCoord.z); }"},
        {.vertex.text = "uniform vec4 k; in vec3 a_position; out vec3 p; void main() {"
                        " p = a_position; gl_PointSize = k.y;"
                        " gl_Position = vec4(p / 32. - 1., 1. + k.x * p.z); }",
         .fragment.text = "in vec3 p; void main() { gl_FragColor = vec4(fract(p), .5); }"},
    };
    if (!player->material || flag(player)) {
        rast_material_destroy(player->material);
        rast_error error;
        player->material = rast_material_create(
            player->ctx, &MATERIALS[choice(player, COUNT_OF(MATERIALS))], &error);
        require(player->material, "a material is refused:", error.message);
    }
    float *values = borrow(player, 4 * sizeof *values);
    fill(player, values, 4, 2);
    rast_material_set(player->material, &(rast_uniform){"k", 4, .floats = values}, 1, NULL);
}

static void change_lighting(Player *player) {
    rast_lighting_desc desc = {.space = member(player, RAST_SPACE_3D)};
    desc.light_count = (size_t)choice(player, 4);
    desc.occluder_count = (size_t)choice(player, 3);
    rast_light *lights = borrow(player, desc.light_count * sizeof *lights);
    for (rast_light *light = lights; light < lights + desc.light_count; light++) {
        *light = (rast_light){.type = member(player, RAST_LIGHT_AMBIENT), .direction.x = 1};
        fill(player, &light->position, 3, 64);
        maybe_fill(player, &light->direction, 3, 1);
        maybe_fill(player, &light->range, 1, 64);
        maybe_fill(player, &light->angle, 1, 180);
        maybe_fill(player, &light->softness, 1, 16);
        light->color = color(player);
    }
    rast_occluder *occluders = borrow(player, desc.occluder_count * sizeof *occluders);
    for (rast_occluder *at = occluders; at < occluders + desc.occluder_count; at++) {
        at->count = (size_t)choice(player, 7);
        rast_vec2 *points = borrow(player, at->count * sizeof *points);
        fill(player, points, 2 * at->count, 64);
        at->points = points;
        at->model = matrix(player);
    }
    desc.lights = lights;
    desc.occluders = occluders;
    if (player->lighting && flag(player)) {
        rast_lighting_update(player->lighting, &desc, NULL);
    } else {
        rast_lighting_destroy(player->lighting);
        player->lighting = rast_lighting_create(player->ctx, &desc, NULL);
    }
}

static void begin_pass(Player *player) {
    rast_pass pass = {.background = color(player)};
    pass.keep = flag(player);
    pass.camera = camera(player);
    maybe_fill(player, &pass.time, 1, 8);
    pass.lighting = flag(player) ? player->lighting : NULL;
    rast_begin(player->ctx, player->target, &pass);
}

// A failed pass leaves the target undefined, so the tape stops there.
static void next_pass(Player *player) {
    if (!rast_end(player->ctx, NULL)) {
        player->tape = player->end;
        return;
    }
    if (flag(player)) {
        rast_texture_update(player->textures[0], &(rast_texture_desc){.target = player->target},
                            NULL);
    }
    begin_pass(player);
}

static bool play_steps(Player *player, rast_error *error) {
    static void (*const STEPS[])(Player *) = {
        draw_sprite,    draw_mesh,   draw_sprite,     draw_mesh,       change_texture,
        change_texture, change_mesh, change_material, change_lighting, next_pass,
    };
    begin_pass(player);
    for (int i = 0; i < MOST_STEPS && player->tape < player->end; i++) {
        give_back(player);
        STEPS[choice(player, COUNT_OF(STEPS))](player);
    }
    give_back(player);
    for (size_t i = 0; i < TEXTURES; i++) {
        rast_texture_destroy(player->textures[i]);
    }
    rast_mesh_destroy(player->mesh);
    rast_material_destroy(player->material);
    rast_lighting_destroy(player->lighting);
    return rast_end(player->ctx, error);
}

static rast_target *play(rast_context *ctx, const uint8_t *data, size_t size, rast_error *error) {
    Player player = {.tape = data, .end = data + size, .ctx = ctx};
    rast_target_desc desc = {.width = choice(&player, 140) + 1};
    desc.height = choice(&player, desc.width > 48 ? 12 : 40) + 1;
    desc.ids = !flag(&player);
    desc.depth = !flag(&player);
    desc.samples = choice(&player, 4) == 3 ? 4 : 1;
    desc.linear = seldom(&player);
    player.target = rast_target_create(ctx, &desc, error);
    rast_probe *probe = seldom(&player) ? rast_probe_create(player.target, 3, 3, NULL) : NULL;
    const bool drawn = play_steps(&player, error);
    rast_probe_destroy(probe);
    if (!drawn) {
        rast_target_destroy(player.target);
    }
    return drawn ? player.target : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    draw_twins(play, data, size);
    return 0;
}
