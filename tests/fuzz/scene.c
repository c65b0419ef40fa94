// Fuzzes the scene reader, and draws what it accepts. It runs in a copy of golden/.
//
// Changing bytes mostly gives broken JSON, which only jansson would see. So most mutations change
// the tree instead, with parts of the scenes in the working directory.
#include "tests/fuzz/twins.h"
#include "tests/support/random.h"

#include <fcntl.h>
#include <glob.h>
#include <jansson.h>
#include <rastrum/scene.h>
#include <unistd.h>

static const char SCENE_FILE[] = "fuzzed.json";

// clang-format off
static const char ODD_VALUES[] =
    "[0, -0.0, 1, -1, 2, 3, 4, 0.5, 0.001, 1e-30, 1e-45, 31, 32, 33, 90, 180, 255, 256, 4096, 4097,"
    " 16384, 16385, 65536, 16777217, 2147483647, 2147483648, -2147483648, 4294967296, 1e19, 3e38,"
    " -3e38, 1e308, \"nan\", \"inf\", \"-inf\", \"\", \"#\", \"%n\", \"\\u001b\\u00e9\", true, false,"
    " null, [], {}, [[]], [0, 0], [0, 0, 0], {\"unclamped\": [-2, \"inf\", \"nan\", 3]}]";
// clang-format on

typedef struct Donors {
    json_t *odd;     // a list
    json_t *by_key;  // for each key, a list of the values that it has had
    json_t *objects; // a list of all
} Donors;

static void gather(const Donors *donors, json_t *node) {
    if (json_is_object(node)) {
        json_array_append(donors->objects, node);
    }
    for (void *at = json_object_iter(node); at; at = json_object_iter_next(node, at)) {
        const char *key = json_object_iter_key(at);
        if (!json_object_get(donors->by_key, key)) {
            json_object_set_new(donors->by_key, key, json_array());
        }
        json_array_append(json_object_get(donors->by_key, key), json_object_iter_value(at));
        gather(donors, json_object_iter_value(at));
    }
    for (size_t i = 0; i < json_array_size(node); i++) {
        gather(donors, json_array_get(node, i));
    }
}

static Donors load_donors(void) {
    const Donors donors = {json_loads(ODD_VALUES, 0, NULL), json_object(), json_array()};
    glob_t found = {0};
    glob("*.scene.json", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        json_t *scene = json_load_file(found.gl_pathv[i], 0, NULL);
        gather(&donors, scene);
        json_decref(scene);
    }
    globfree(&found);
    return donors;
}

static size_t any_below(Random *random, size_t count) {
    return count ? random_bits(random) % count : 0;
}

static json_t *any_item(Random *random, const json_t *list) {
    return json_array_get(list, any_below(random, json_array_size(list)));
}

// NULL if there is none.
static const char *any_key(Random *random, json_t *object) {
    void *at = json_object_iter(object);
    for (size_t i = any_below(random, json_object_size(object)); i > 0; i--) {
        at = json_object_iter_next(object, at);
    }
    return json_object_iter_key(at);
}

// `key` is NULL for an item of a list.
static json_t *replacement(const Donors *donors, Random *random, const char *key, json_t *old) {
    if (json_is_number(old) && one_in(random, 2)) {
        const double number = json_number_value(old);
        return json_real(one_in(random, 2) ? number + random_int(random, -3, 3)
                                           : number * random_float(random, -2, 2));
    }
    const json_t *known = key && !one_in(random, 4) ? json_object_get(donors->by_key, key) : NULL;
    return json_deep_copy(any_item(random, known ? known : donors->odd));
}

static bool goes_into(Random *random, const json_t *child) {
    return (json_array_size(child) || json_object_size(child)) && !one_in(random, 6);
}

// Takes a member from an object that shares a key with this one, and so is likely of its kind.
static void borrow_member(const Donors *donors, Random *random, json_t *object, const char *key) {
    json_t *donor = any_item(random, donors->objects);
    for (int tries = 0; key && tries < 200 && !json_object_get(donor, key); tries++) {
        donor = any_item(random, donors->objects);
    }
    const char *borrowed = any_key(random, donor);
    json_object_set_new(object, borrowed, json_deep_copy(json_object_get(donor, borrowed)));
}

static void mutate(const Donors *donors, Random *random, json_t *node) {
    const size_t index = any_below(random, json_array_size(node));
    const char *key = any_key(random, node);
    json_t *child = key ? json_object_get(node, key) : json_array_get(node, index);
    if (goes_into(random, child)) {
        mutate(donors, random, child);
    } else if (one_in(random, 8)) {
        (void)(key ? json_object_del(node, key) : json_array_remove(node, index));
    } else if (json_is_object(node) && one_in(random, 2)) {
        borrow_member(donors, random, node, key);
    } else if (key) {
        json_object_set_new(node, key, replacement(donors, random, key, child));
    } else if (one_in(random, 4)) {
        json_array_insert_new(node, index, json_deep_copy(any_item(random, node)));
    } else {
        json_array_set_new(node, index, replacement(donors, random, NULL, child));
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    static Donors donors;
    donors = donors.odd ? donors : load_donors();
    Random random = {seed};
    json_t *scene = one_in(&random, 10) ? NULL : json_loadb((const char *)data, size, 0, NULL);
    if (!scene) {
        return LLVMFuzzerMutate(data, size, room);
    }
    mutate(&donors, &random, scene);
    size = json_dumpb(scene, (char *)data, room, JSON_COMPACT);
    json_decref(scene);
    return min_size(size, room);
}

static rast_target *draw_scene(rast_context *ctx, const uint8_t *data, size_t size,
                               rast_error *error) {
    (void)data, (void)size;
    rast_scene *scene = rast_scene_load(ctx, SCENE_FILE, error);
    if (!scene) {
        return NULL;
    }
    rast_target_desc desc = rast_scene_describe(scene)->target;
    desc.width = desc.width > 24 ? 24 : desc.width;
    desc.height = desc.height > 14 ? 14 : desc.height;
    desc.ids = desc.depth = true;
    rast_target *target = rast_target_create(ctx, &desc, error);
    if (target && !rast_scene_draw(scene, target, NULL, error)) {
        rast_target_destroy(target);
        target = NULL;
    }
    rast_scene_destroy(scene);
    return target;
}

// In place, since replacing a file makes some file systems wait for the disk.
static bool write_scene(const uint8_t *data, size_t size) {
    const int file = open(SCENE_FILE, O_WRONLY | O_CREAT, 0666);
    const bool ok = write(file, data, size) == (ssize_t)size && ftruncate(file, (off_t)size) == 0;
    close(file);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // Paths stay inside the working directory.
    const bool leaves = memmem(data, size, "\"/", 2) || memmem(data, size, "\"\\\\", 3) ||
                        memmem(data, size, "../", 3);
    if (!leaves && write_scene(data, size)) {
        draw_twins(draw_scene, data, size);
    }
    return 0;
}
