// rastrum diff: compares two images, or two folders of them, from any renderer.
#include "cli/commands.h"
#include "cli/suite.h"
#include "cli/walk.h"
#include "common/base/pool.h"
#include "common/compare/paint.h"
#include "common/image/buffers.h"
#include "common/image/decode.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

// The formats after the first few cannot be decoded. They are listed so that a change to such a
// file is an error, and does not go unseen.
static const char *const IMAGE_SUFFIXES[] = {
    ".png", ".jpg", ".jpeg", ".bmp", ".tga", ".gif", ".npy", ".avif", ".dds",  ".exr",
    ".hdr", ".ktx", ".ktx2", ".pgm", ".ppm", ".qoi", ".tif", ".tiff", ".webp", NULL};
enum { DECODABLE_SUFFIXES = 7 };

typedef struct Differ {
    SuiteOptions options;
    const char *output;
    const char *operands[2];
    Paths found[2]; // in each folder
    Paths names;    // below either folder
    Suite suite;
} Differ;

// One of the two files of a pair.
typedef struct Source {
    Text path;
    bool present;
    Bytes file;
    DeepImage image;
    int32_t *ids;
    rast_error error;
} Source;

// "ids.png" and "level.golden.ids.png", but not "asteroids.png".
static bool names_id_png(const char *path) {
    const size_t length = strlen(path), suffix = strlen("ids.png");
    return path_ends_with(path, "ids.png") &&
           (length == suffix || !isalpha((uint8_t)path[length - suffix - 1]));
}

static bool is_npy(const Source *source) {
    return path_ends_with(text_string(&source->path), ".npy");
}

// The name speaks for a file that another program has written, or has stripped of its mark.
static bool holds_ids(const Source *source) {
    size_t length;
    return is_npy(source) || ids_find_names(&source->file, &length) ||
           names_id_png(text_string(&source->path));
}

static Picture picture_of(const Source *source) {
    return (Picture){.width = source->image.width,
                     .height = source->image.height,
                     .pixels = source->image.pixels,
                     .deep = source->image.bits == 16,
                     .ids = source->ids};
}

static void decode_source(void *sources, size_t index, size_t worker) {
    (void)worker;
    Source *source = (Source *)sources + index;
    const char *path = text_string(&source->path);
    if (!source->present) {
        return;
    }
    const Bytes *file = &source->file;
    if (is_npy(source)
            ? !npy_decode_ids(&source->image, file, &source->error)
            : !image_decode_deep(&source->image, file->data, file->size, &source->error)) {
        error_prefix(&source->error, "%s", path);
    }
}

// As colours, ID -2 would equal -1, both being transparent, and a tolerance would take 7 for 8.
static bool read_as_ids(Source *source, rast_error *error) {
    const Picture picture = picture_of(source);
    if (picture.pixels && !picture.deep) {
        source->ids = malloc(picture_area(&picture) * sizeof *source->ids);
        if (!source->ids) {
            return fail_memory(error);
        }
        ids_from_pixels(picture.pixels, source->ids, picture_area(&picture));
    }
    return true;
}

static bool decode_sources(Source *sources, size_t count, size_t threads, rast_error *error) {
    Pool *pool = pool_create(min_size(threads, count), error);
    bool ok = pool && pool_for_each(pool, count, decode_source, sources, error);
    pool_destroy(pool);
    const bool ids = holds_ids(&sources[0]) || holds_ids(&sources[1]);
    for (size_t i = 0; ok && i < count; i++) {
        if (sources[i].error.status) {
            *error = sources[i].error;
            return false;
        }
        ok = !ids || read_as_ids(&sources[i], error);
    }
    return ok;
}

static bool read_sources(Differ *differ, size_t index, Source sources[2], rast_error *error) {
    for (size_t i = 0; i < 2; i++) {
        Source *source = &sources[i];
        text_add(&source->path, "%s", differ->operands[i]);
        if (!differ->suite.one_pair) {
            text_add(&source->path, "%s%s", path_ends_with(differ->operands[i], "/") ? "" : "/",
                     differ->names.items[index]);
        }
        const char *path = text_string(&source->path);
        source->present = differ->suite.one_pair || paths_contain(&differ->found[i], path);
        if (source->path.failed) {
            return fail_memory(error);
        }
        if (source->present && !(file_read(&source->file, path, MAX_IMAGE_FILE_BYTES, error) &&
                                 suite_will_read(&differ->suite, &path, 1, error))) {
            return false;
        }
    }
    return true;
}

static bool are_same_bytes(const Source sources[2]) {
    const Bytes *a = &sources[0].file, *b = &sources[1].file;
    return sources[0].present && sources[1].present && a->size == b->size &&
           same_bytes(a->data, b->data, a->size);
}

static bool is_undecodable(const char *path) {
    const char *const *suffix = IMAGE_SUFFIXES + DECODABLE_SUFFIXES;
    while (*suffix && !path_ends_with(path, *suffix)) {
        suffix++;
    }
    return *suffix != NULL;
}

// Two copies of a PNG need no decoding, since its checksums show that it is sound.
static bool passes_unseen(const Differ *differ, const Source sources[2], Difference *difference) {
    const Bytes *file = &sources[0].file;
    if ((differ->output && differ->suite.one_pair) || differ->options.ignore ||
        !are_same_bytes(sources)) {
        return false;
    }
    const int32_t bits = is_undecodable(text_string(&sources[0].path))
                             ? 8
                             : png_verified_bits(file->data, file->size);
    if (bits) {
        *difference = (Difference){
            .passed = true, .same_size = true, .bits = max_i32(bits, 8), .psnr = INFINITY};
    }
    return bits != 0;
}

static bool save_difference(Differ *differ, const char *name, const Difference *difference,
                            const Picture pictures[2], rast_error *error) {
    if (!differ->output || (difference->passed && !differ->suite.one_pair)) {
        return true;
    }
    Text path = {0};
    text_add(&path, "%s", differ->output);
    if (!differ->suite.one_pair) {
        text_add(&path, "/%s%s", name, path_ends_with(name, ".png") ? "" : ".png");
    }
    const bool ok =
        (!path.failed || fail_memory(error)) &&
        suite_will_write(&differ->suite, text_string(&path), error) &&
        difference_save(difference, &pictures[0], &pictures[1], text_string(&path), error);
    text_free(&path);
    return ok;
}

// Suggests a shell command that makes the first side like the second.
static void suggest_approval(const Source sources[2], Text *command) {
    if (sources[1].present) {
        text_add(command, sources[0].present ? "cp" : "install -D -m 644");
        command_add_path(command, text_string(&sources[1].path));
    } else {
        text_add(command, "rm");
    }
    command_add_path(command, text_string(&sources[0].path));
}

static bool compare_sources(Differ *differ, Source sources[2], Picture pictures[2],
                            Difference *difference, Result *result, rast_error *error) {
    const size_t distinct = are_same_bytes(sources) ? 1 : 2;
    if (!passes_unseen(differ, sources, difference)) {
        const size_t threads = suite_threads(&differ->options) / differ->suite.count;
        if (!decode_sources(sources, distinct, max_size(threads, 1), error)) {
            return false;
        }
        pictures[0] = picture_of(&sources[0]);
        pictures[1] = picture_of(&sources[distinct - 1]);
        if (!sources[0].present || !sources[1].present) {
            result->outcome = OUTCOME_MISSING;
            text_add(&result->summary, "only in %s", differ->operands[sources[1].present]);
            return true;
        }
        if (!difference_find(difference, &pictures[0], &pictures[1], &differ->suite.tolerance,
                             error)) {
            return fail_in(error, "%s", text_string(&sources[0].path));
        }
    }
    result->outcome = difference->passed ? OUTCOME_PASSED : OUTCOME_FAILED;
    difference_describe(difference, &pictures[0], &pictures[1], &result->summary);
    return save_difference(differ, text_string(&result->name), difference, pictures, error);
}

static void check_pair(void *data, size_t index, size_t worker) {
    (void)worker;
    Differ *differ = data;
    Result *result = &differ->suite.results[index];
    text_add(&result->name, "%s",
             differ->suite.one_pair ? differ->operands[1] : differ->names.items[index]);
    Source sources[2] = {0};
    Picture pictures[2] = {0};
    Difference difference = {0};
    rast_error error;
    if (!read_sources(differ, index, sources, &error) ||
        !compare_sources(differ, sources, pictures, &difference, result, &error)) {
        result_set_error(result, &error);
        if (error.status == RAST_ERROR_UNSUPPORTED && !differ->suite.one_pair) {
            result->outcome = OUTCOME_SKIPPED; // depth, say, beside the pictures
        }
    } else if (result->outcome != OUTCOME_PASSED) {
        suggest_approval(sources, &result->command);
    }
    suite_show(&differ->suite, result, &pictures[0], &pictures[1], &difference);
    difference_free(&difference);
    for (size_t i = 0; i < 2; i++) {
        text_free(&sources[i].path);
        free(sources[i].file.data);
        free(sources[i].image.pixels);
        free(sources[i].ids);
    }
}

static bool list_images(Differ *differ, rast_error *error) {
    for (size_t side = 0; side < 2; side++) {
        const char *folder = differ->operands[side];
        const Paths *found = &differ->found[side];
        if (!walk_folder(folder, IMAGE_SUFFIXES, &differ->found[side], error)) {
            return false;
        }
        for (size_t i = 0; i < found->count; i++) {
            if (!paths_add(&differ->names, path_below(folder, found->items[i]))) {
                return fail_memory(error);
            }
        }
    }
    paths_sort(&differ->names);
    return differ->names.count ||
           fail(error, "no images found in %s or %s", differ->operands[0], differ->operands[1]);
}

static ExitStatus run_diff(Differ *differ) {
    Suite *suite = &differ->suite;
    const bool folders = is_folder(differ->operands[0]) || is_folder(differ->operands[1]);
    rast_error error;
    bool ok = (!folders || list_images(differ, &error)) &&
              suite_open(suite, &differ->options, folders ? differ->names.count : 1, "rastrum diff",
                         NULL, &error);
    suite->one_pair = !folders;
    // Before any pair is compared, or its difference could land on the input of a later one.
    for (size_t side = 0; ok && side < 2; side++) {
        const Paths *found = &differ->found[side];
        ok = suite_will_read(suite, (const char *const *)found->items, found->count, &error);
    }
    ok = ok && suite_run(suite, suite_threads(&differ->options), check_pair, differ, &error);
    return ok ? suite_finish(suite, json_object()) : report_error(&error);
}

ExitStatus command_diff(int argc, char **argv) {
    Differ differ = {0};
    const Option options[] = {
        {"output", 'o', "DIFF.png", "mark the differences in a picture (for folders: a folder)",
         parse_text, &differ.output},
        SUITE_OPTIONS(&differ.options),
        {0},
    };
    const Usage usage = {"EXPECTED ACTUAL",
                         2,
                         2,
                         "Compares two images, or the images in two folders. By default every\n"
                         "channel of every pixel must be equal, alpha included.",
                         "diff before.png after.png -o difference.png",
                         options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return arguments.status;
    }
    differ.operands[0] = arguments.operands[0];
    differ.operands[1] = arguments.operands[1];
    const ExitStatus status = run_diff(&differ);
    suite_close(&differ.suite);
    paths_free(&differ.found[0]);
    paths_free(&differ.found[1]);
    paths_free(&differ.names);
    return status;
}
