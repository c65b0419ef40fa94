// Writes seeded random scenes for `make parity`: random_scenes FOLDER FIRST_SEED COUNT
//
// A scene depends on its seed alone. Each mixes a few draws of random geometry and state, with
// coordinates that often fall on a pixel's centre or edge, where the ties are.
#include "common/base/basics.h"
#include "common/base/text.h"
#include "common/file/output.h"
#include "tests/support/random.h"

#include <rastrum/image.h>

#include <stdio.h>
#include <stdlib.h>

enum { IMAGE_COUNT = 6, TEXTURE_COUNT = 4, MOST_DRAWS = 5, LIT_EVERY = 16 };

typedef struct Writer {
    Random random;
    Text text;
    int width, height;
    bool flat; // under the pixel camera
    bool lit;
} Writer;

static double between(Writer *w, double low, double high) {
    return random_float(&w->random, (float)low, (float)high);
}

static int below(Writer *w, int count) {
    return random_int(&w->random, 0, count - 1);
}

// Compilers evaluate arguments in different orders, so no call below draws two random numbers.

// Writes one of the words in a list that spaces divide, as a string.
static void put_word(Writer *w, const char *before, const char *words) {
    int count = 1;
    for (const char *at = words; *at; at++) {
        count += *at == ' ';
    }
    for (int skip = below(w, count); skip > 0; skip--) {
        words += strcspn(words, " ") + 1;
    }
    text_add(&w->text, "%s\"%.*s\"", before, (int)strcspn(words, " "), words);
}

static void put_number(Writer *w, const char *before, double low, double high) {
    text_add(&w->text, "%s%.5f", before, between(w, low, high));
}

static void put_list(Writer *w, const char *before, int count, double low, double high) {
    text_add(&w->text, "%s", before);
    for (int i = 0; i < count; i++) {
        put_number(w, i ? "," : "[", low, high);
    }
    text_add(&w->text, "]");
}

static void maybe_put(Writer *w, int odds, const char *text) {
    if (one_in(&w->random, odds)) {
        text_add(&w->text, "%s", text);
    }
}

// Images

// Noise, with holes and a ramp of alpha in all but the first two.
static bool write_image(const char *folder, int number, rast_error *error) {
    static const int32_t sizes[IMAGE_COUNT][2] = {{16, 16}, {61, 37}, {8, 8},
                                                  {64, 64}, {23, 5},  {1, 3}};
    uint8_t pixels[64 * 64 * 4];
    const rast_image image = {sizes[number][0], sizes[number][1], pixels};
    Writer w = {.random = {(uint64_t)number}};
    for (int32_t i = 0; i < image.width * image.height; i++) {
        const int32_t x = i % image.width, y = i / image.width;
        uint8_t *texel = pixels + 4 * (size_t)i;
        for (int c = 0; c < 3; c++) {
            texel[c] = (uint8_t)((x / (c + 2) + y / 3) % 2 * 150 + below(&w, 106));
        }
        texel[3] = (uint8_t)(number < 2 ? 255 : clamp_i32(((x + y) % 12 - 3) * 50, 0, 255));
    }
    Text path = {0};
    text_add(&path, "%s/image%d.png", folder, number);
    const bool ok = rast_image_save_png(&image, text_string(&path), error);
    text_free(&path);
    return ok;
}

static void put_textures(Writer *w) {
    for (int i = 0; i < TEXTURE_COUNT; i++) {
        text_add(&w->text, "%s\"t%d\":{\"file\":\"image%d.png\"", i ? ",\n" : ",\n\"textures\":{\n",
                 i, below(w, IMAGE_COUNT));
        put_word(w, ",\"filter\":", "linear linear nearest");
        text_add(&w->text, ",\"mipmaps\":%s", one_in(&w->random, 2) ? "true" : "false");
        put_word(w, ",\"wrap\":[", "clamp repeat mirror");
        put_word(w, ",", "clamp repeat mirror");
        text_add(&w->text, "]");
        maybe_put(w, 4, ",\"flip_y\":true");
        maybe_put(w, 4, ",\"bleed\":false");
        text_add(&w->text, "}");
    }
    text_add(&w->text, "}");
}

// Meshes

// Clusters of three, of about `spread` times the picture's size, on a grid of `step` pixels.
static void put_positions(Writer *w, int count) {
    static const double spreads[] = {0.03, 0.3, 0.3, 0.6, 4},
                        steps[] = {0.5, 1.0 / 512, 1e-4, 1e-4};
    const double spread = spreads[below(w, COUNT_OF(spreads))],
                 step = steps[below(w, COUNT_OF(steps))];
    const double half[3] = {w->flat ? w->width / 2.0 : 2.5, w->flat ? w->height / 2.0 : 2.5,
                            w->flat ? 1500 : 2.5};
    double centre[3] = {0};
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            if (i % 3 == 0) {
                centre[axis] = between(w, -1, 1) + (w->flat && axis < 2);
            }
            const double value = (centre[axis] + 2 * between(w, -spread, spread)) * half[axis];
            text_add(&w->text, "%s%.9g",
                     axis ? ","
                     : i  ? "],["
                          : "\"positions\":[[",
                     (double)(int64_t)(value / step) * step);
        }
    }
    text_add(&w->text, "]]");
}

static void put_lists(Writer *w, const char *key, int count, int length, double low, double high) {
    text_add(&w->text, ",\"%s\":", key);
    for (int i = 0; i < count; i++) {
        put_list(w, i ? "," : "[", length, low, high);
    }
    text_add(&w->text, "]");
}

static void put_integers(Writer *w, const char *key, int count, int first, int choices) {
    text_add(&w->text, ",\"%s\":", key);
    for (int i = 0; i < count; i++) {
        text_add(&w->text, "%c%d", i ? ',' : '[', first + below(w, choices));
    }
    text_add(&w->text, "]");
}

static void put_mesh(Writer *w, int number) {
    // One in ten is long enough for the OpenGL back end to keep it in buffers of its own.
    const int count = 6 * (one_in(&w->random, 10) ? 40 : 1 + below(w, 4));
    text_add(&w->text, "%s\"m%d\":{", number ? ",\n" : ",\n\"meshes\":{\n", number);
    put_positions(w, count);
    const double uv_reach = one_in(&w->random, 4) ? 6 : 1;
    put_lists(w, "uvs", count, 2, 1 - uv_reach, uv_reach);
    if (one_in(&w->random, 2)) {
        put_lists(w, "colors", count, one_in(&w->random, 2) ? 3 : 4, 0, 1);
    }
    if (w->lit && one_in(&w->random, 2)) {
        put_lists(w, "normals", count, 3, -1, 1);
    }
    if (one_in(&w->random, 3)) {
        put_integers(w, "ids", count, 100 * (number + 1), 50);
    }
    if (one_in(&w->random, 3)) {
        put_integers(w, "slots", count, 0, RAST_MAX_SLOTS);
    }
    if (one_in(&w->random, 8)) {
        put_list(w, ",\"tilings\":", count, 0.5, 2);
    }
    if (one_in(&w->random, 4)) {
        put_integers(w, "indices", count, 0, count);
    }
    put_word(w, ",\"topology\":",
             one_in(&w->random, 4) ? "lines line_strip line_loop points"
                                   : "triangles triangles triangle_strip triangle_fan");
    text_add(&w->text, "}");
}

// Draws

static void put_blend(Writer *w) {
    static const char factors[] =
        "zero one src_color one_minus_src_color dst_color one_minus_dst_color src_alpha "
        "one_minus_src_alpha dst_alpha one_minus_dst_alpha constant_color one_minus_constant_color "
        "constant_alpha one_minus_constant_alpha src_alpha_saturate";
    if (!one_in(&w->random, 8)) {
        put_word(
            w, ",\"blend\":", "alpha alpha alpha opaque opaque premultiplied add screen multiply");
        return;
    }
    for (int i = 0; i < 2; i++) {
        put_word(w, i ? "],\"alpha\":[" : ",\"blend\":{\"color\":[", factors);
        put_word(w, ",", factors);
        put_word(w, ",", "add add subtract reverse_subtract min max");
    }
    put_list(w, "],\"constant\":", 4, 0, 1);
    text_add(&w->text, "}");
}

static void put_state(Writer *w) {
    put_blend(w);
    if (one_in(&w->random, 5)) {
        put_number(w, ",\"alpha_cutoff\":", 0, 0.8);
    }
    if (one_in(&w->random, 3)) {
        put_word(w, ",\"cull\":", "back front");
        put_word(w, ",\"front\":", "ccw cw");
    }
    if (one_in(&w->random, w->flat ? 2 : 4)) {
        put_word(w, ",\"depth\":",
                 "off less less lequal lequal equal greater gequal notequal always never");
    }
    maybe_put(w, 8, ",\"depth_write\":false");
    maybe_put(w, 10, ",\"write_id\":false");
    maybe_put(w, 12, ",\"wireframe\":true");
    if (one_in(&w->random, 6)) {
        put_integers(w, "scissor", 4, 5, 60);
    }
    if (one_in(&w->random, 2)) {
        put_number(w, ",\"line_width\":", 1, 5);
        put_number(w, ",\"point_size\":", 1, 9);
    }
}

static void put_placement(Writer *w, bool sprite) {
    if (!w->flat) {
        put_list(w, ",\"position\":", 3, -1, 1);
        put_list(w, ",\"rotation\":", 3, 0, 360);
        put_number(w, ",\"scale\":", sprite ? 0.02 : 0.5, sprite ? 0.4 : 1.5);
    } else if (sprite && one_in(&w->random, 2)) {
        put_integers(w, "position", 2, 0, 80);
        put_integers(w, "scale", 2, 1, 3);
    } else if (sprite) {
        put_list(w, ",\"position\":", 2, 0, 80);
        put_number(w, ",\"rotation\":", 0, 360);
        put_list(w, ",\"scale\":", 2, 0.2, 3);
    }
}

static void put_draw(Writer *w, int number, const char *textures) {
    const bool sprite = one_in(&w->random, 3);
    text_add(&w->text, "%s{\"id\":%d", number ? ",\n" : "\n", number + 1);
    if (!sprite) {
        // Now and then an earlier mesh comes again, which makes depth ties.
        text_add(&w->text, ",\"mesh\":\"m%d\"", one_in(&w->random, 5) ? 0 : number);
    }
    if (!sprite && one_in(&w->random, 8)) {
        for (int i = 0, count = one_in(&w->random, 2) ? 3 : RAST_MAX_SLOTS; i < count; i++) {
            put_word(w, i ? "," : ",\"textures\":[", textures);
        }
        text_add(&w->text, "]");
    } else if (sprite || !one_in(&w->random, 3)) {
        put_word(w, ",\"texture\":", textures);
    }
    put_placement(w, sprite);
    if (one_in(&w->random, 2)) {
        put_list(w, ",\"tint\":", 4, 0.2, 1);
    }
    if (one_in(&w->random, 4)) {
        put_list(w, ",\"tiling\":", 2, -3, 3);
        put_list(w, ",\"uv_offset\":", 2, -1, 1);
    }
    if (w->lit) {
        maybe_put(w, 3, ",\"normal_map\":\"t0\"");
        maybe_put(w, 3, ",\"highlight\":0.6");
        maybe_put(w, 3, ",\"layer\":1");
    }
    put_state(w);
    text_add(&w->text, "}");
}

// Lighting

static void put_light(Writer *w, double low, double high) {
    static const char *const types[] = {"point", "point", "spot", "directional"};
    const int type = below(w, COUNT_OF(types));
    text_add(&w->text, ",\n{\"type\":\"%s\"", types[type]);
    put_list(w, ",\"color\":", 3, 0, 1);
    if (type < 3) {
        put_list(w, ",\"position\":", 3, low, high);
        maybe_put(w, 3, ",\"falloff\":0.7");
    }
    if (type > 1) {
        put_list(w, ",\"direction\":", 3, -1, 1);
    }
    if (!one_in(&w->random, 4)) {
        put_number(w, ",\"range\":", high / 4, 2 * high);
    }
    if (one_in(&w->random, 2)) {
        put_number(w, ",\"softness\":", 1, 20);
    }
    maybe_put(w, 4, ",\"layers\":[1]");
    text_add(&w->text, "}");
}

static void put_lighting(Writer *w) {
    put_list(w, ",\n\"lighting\":{\"lights\":[{\"type\":\"ambient\",\"color\":", 3, 0, 0.4);
    text_add(&w->text, "}");
    for (int left = 1 + below(w, 4); left > 0; left--) {
        put_light(w, w->flat ? 0 : -4, w->flat ? 90 : 4);
    }
    text_add(&w->text, "],\"occluders\":[");
    for (int i = 0, count = w->flat ? below(w, 5) : 0; i < count; i++) {
        put_list(w, i ? ",\n{\"size\":" : "\n{\"size\":", 2, 2, 20);
        put_integers(w, "position", 2, 0, 90);
        put_number(w, ",\"rotation\":", 0, 90);
        text_add(&w->text, "}");
    }
    text_add(&w->text, "]}");
}

// Scenes

static void put_camera(Writer *w) {
    if (one_in(&w->random, 4)) {
        put_number(w, ",\n\"camera\":{\"type\":\"orthographic\",\"height\":", 3, 9);
    } else {
        put_number(w, ",\n\"camera\":{\"type\":\"perspective\",\"fov\":", 30, 100);
    }
    put_list(w, ",\"eye\":", 3, -5, 5);
    put_number(w, ",\"near\":", 0.05, 2);
    put_number(w, ",\"far\":", 6, 40);
    maybe_put(w, 5, ",\"handedness\":\"left\"");
    text_add(&w->text, "}");
}

static void put_draws(Writer *w, int count, const char *textures) {
    if (!w->flat) {
        put_camera(w);
    }
    if (w->lit) {
        put_lighting(w);
    }
    text_add(&w->text, ",\n\"draws\":[");
    for (int i = 0; i < count; i++) {
        put_draw(w, i, textures);
    }
    text_add(&w->text, "]");
}

static void put_scene(Writer *w) {
    w->width = 64 + below(w, 70);
    w->height = 64 + below(w, 40);
    w->flat = one_in(&w->random, 2);
    text_add(&w->text, "{\"size\":[%d,%d]", w->width, w->height);
    put_list(w, ",\"background\":", one_in(&w->random, 3) ? 4 : 3, 0, 1);
    maybe_put(w, 6, ",\"samples\":4");
    maybe_put(w, 6, ",\"linear\":true");
    put_textures(w);
    const int draws = 2 + below(w, MOST_DRAWS - 1);
    for (int i = 0; i < draws; i++) {
        put_mesh(w, i);
    }
    text_add(&w->text, "}");
    const bool two_passes = one_in(&w->random, 10);
    if (two_passes) {
        text_add(&w->text, ",\n\"passes\":[{\"name\":\"first\"");
        put_draws(w, draws, "t0 t1 t2 t3");
        text_add(&w->text, "}]");
    }
    put_draws(w, draws, two_passes ? "first first t0" : "t0 t1 t2 t3");
    text_add(&w->text, "}\n");
}

static bool write_scene(const char *folder, unsigned long seed, rast_error *error) {
    Writer w = {.random = {seed << 32}, .lit = seed % LIT_EVERY == 0};
    Text path = {0};
    put_scene(&w);
    text_add(&path, "%s/%05lu.scene.json", folder, seed);
    const bool ok =
        w.text.failed || path.failed
            ? fail_memory(error)
            : file_write(text_string(&path), text_string(&w.text), w.text.chars.count, error);
    text_free(&path);
    text_free(&w.text);
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: random_scenes FOLDER FIRST_SEED COUNT\n", stderr);
        return 2;
    }
    const unsigned long first = strtoul(argv[2], NULL, 10), count = strtoul(argv[3], NULL, 10);
    rast_error error = {0};
    bool ok = true;
    for (int i = 0; ok && i < IMAGE_COUNT; i++) {
        ok = write_image(argv[1], i, &error);
    }
    for (unsigned long seed = first; ok && seed < first + count; seed++) {
        ok = write_scene(argv[1], seed, &error);
    }
    if (!ok) {
        fprintf(stderr, "random_scenes: %s\n", error.message);
    }
    return ok ? 0 : 2;
}
