// rastrum render with several inputs: each is drawn by a process of its own, to files named after
// it.
#include "cli/jobs.h"
#include "cli/progress.h"
#include "cli/render.h"
#include "cli/walk.h"
#include "common/base/basics.h"
#include "common/base/cores.h"
#include "common/base/text.h"
#include "common/model/model.h"

#include <stdio.h>
#include <stdlib.h>

static const char PLACEHOLDER[] = "{name}";

typedef struct Item {
    const char *input;
    Text name; // that its outputs take
    Text paths[LAYER_COUNT];
    Outputs outputs;
    ExitStatus status;
} Item;

typedef struct Batch {
    const RenderOptions *options;
    Item *items;
    size_t count, threads;
    FileGuard guard;
    Progress progress;
} Batch;

bool output_is_shared(const char *name) {
    return strstr(name, PLACEHOLDER) || path_ends_with(name, "/") || is_folder(name);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(text_string(&(*(Item *const *)left)->name),
                  text_string(&(*(Item *const *)right)->name));
}

// Inputs with one stem keep their endings, and the part of their folders in which they differ.
static void tell_apart(Item *const *twins, size_t count) {
    const char *first = twins[0]->input;
    size_t shared = (size_t)(path_name(first) - first);
    for (size_t i = 1; i < count; i++) {
        while (shared > 0 &&
               (first[shared - 1] != '/' || strncmp(first, twins[i]->input, shared) != 0)) {
            shared--;
        }
    }
    for (size_t i = 0; i < count; i++) {
        text_free(&twins[i]->name);
        for (const char *at = twins[i]->input + shared; *at; at++) {
            text_add_bytes(&twins[i]->name, *at == '/' ? "_" : at, 1);
        }
    }
}

static bool choose_names(const Batch *batch, rast_error *error) {
    Item **sorted = calloc(batch->count, sizeof *sorted);
    if (!sorted) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < batch->count; i++) {
        sorted[i] = &batch->items[i];
        const char *file = path_name(sorted[i]->input), *dot = strrchr(file, '.');
        const size_t ending =
            path_ends_with(file, ".scene.json") ? strlen(".scene.json") : (dot ? strlen(dot) : 0);
        text_add_bytes(&sorted[i]->name, file, strlen(file) - ending);
    }
    qsort((void *)sorted, batch->count, sizeof *sorted, compare_names);
    for (size_t first = 0, end = 1; first < batch->count; first = end++) {
        while (end < batch->count &&
               compare_names((void *)&sorted[first], (void *)&sorted[end]) == 0) {
            end++;
        }
        if (end - first > 1) {
            tell_apart(sorted + first, end - first);
        }
    }
    free((void *)sorted);
    return true;
}

static void fill_in(Text *path, const char *pattern, const char *name) {
    for (const char *place; (place = strstr(pattern, PLACEHOLDER));) {
        text_add(path, "%.*s%s", (int)(place - pattern), pattern, name);
        pattern = place + strlen(PLACEHOLDER);
    }
    text_add(path, "%s", pattern);
}

// A folder's name may hold the placeholder too.
static bool names_folder(const char *name) {
    return !strstr(name, PLACEHOLDER) || path_ends_with(name, "/");
}

static bool name_outputs(Item *item, const Outputs *shared, rast_error *error) {
    item->outputs = *shared;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const char *given = shared->names[layer], *name = text_string(&item->name);
        Text *path = &item->paths[layer];
        if (given) {
            fill_in(path, given, name);
        }
        if (given && names_folder(given)) {
            text_add(path, "%s%s%s%s", path_ends_with(given, "/") ? "" : "/", name,
                     shared->frames ? ".%04d" : "", layer_ending(layer));
        }
        if (path->failed || item->name.failed) {
            return fail_memory(error);
        }
        item->outputs.names[layer] = given ? text_string(path) : NULL;
    }
    return outputs_check(&item->outputs, error);
}

// Writes each file that the input reads, with a zero byte after it.
static ExitStatus list_files(void *data, size_t index) {
    const Batch *batch = data;
    rast_context *ctx = rast_context_create(&(rast_context_desc){.threads = 1}, NULL);
    const rast_scene_info *info =
        rast_scene_describe(rast_scene_load(ctx, batch->items[index].input, NULL));
    for (size_t i = 0; info && i < info->file_count; i++) {
        fwrite(info->files[i], 1, strlen(info->files[i]) + 1, stderr);
    }
    return EXIT_OK;
}

static bool guard_listed(void *data, size_t index, const JobResult *result, rast_error *error) {
    (void)index;
    Batch *batch = data;
    const char *start = (const char *)result->output.data;
    for (const char *path = start; result->signal == 0 && path < start + result->output.size;
         path += strlen(path) + 1) {
        if (is_file(path) && !guard_inputs(&batch->guard, &path, 1, error)) {
            return false;
        }
    }
    progress_step(&batch->progress);
    return true;
}

// One model's picture may have the name of another's texture. Only loading them all shows that, so
// it is done only if some file is about to be replaced.
static bool guard_files(Batch *batch, rast_error *error) {
    bool replacing = false;
    for (size_t i = 0; i < batch->count; i++) {
        const Item *item = &batch->items[i];
        replacing = replacing || outputs_exist(&item->outputs);
        if (is_file(item->input) && !guard_inputs(&batch->guard, &item->input, 1, error)) {
            return false;
        }
    }
    if (replacing && batch->count > 1) {
        progress_start(&batch->progress, batch->count, "inputs checked");
        const bool ok =
            jobs_run(batch->count, batch->threads, list_files, guard_listed, batch, error);
        progress_clear(&batch->progress);
        if (!ok) {
            return false;
        }
    }
    for (Item *item = batch->items; item < batch->items + batch->count; item++) {
        rast_error problem;
        if (!outputs_claim(&item->outputs, &batch->guard, &problem)) {
            item->status = report_error(&problem);
        }
    }
    return true;
}

static ExitStatus render_item(void *data, size_t index) {
    const Batch *batch = data;
    const Item *item = &batch->items[index];
    RenderOptions options = *batch->options;
    options.outputs = item->outputs;
    options.json = false;
    options.stage.context.threads = (int32_t)divide_up(batch->threads, batch->count);
    return item->status == EXIT_OK ? render_one(item->input, &options) : item->status;
}

static bool note_result(void *data, size_t index, const JobResult *result, rast_error *error) {
    (void)error;
    Batch *batch = data;
    batch->items[index].status = result->status;
    progress_clear(&batch->progress);
    fputs((const char *)result->output.data, stderr);
    if (result->signal) {
        print_message("%s: stopped while it was read or drawn: %s", batch->items[index].input,
                      strsignal(result->signal));
    }
    progress_step(&batch->progress);
    return true;
}

static bool run_batch(Batch *batch, rast_error *error) {
    bool ok = choose_names(batch, error), models = false;
    for (size_t i = 0; ok && i < batch->count; i++) {
        ok = name_outputs(&batch->items[i], &batch->options->outputs, error);
        models = models || path_is_model(batch->items[i].input);
    }
    // Once here, not in each process. If it is not there, each model says so.
    if (ok && models) {
        model_importer_load(NULL);
    }
    if (!ok || !guard_files(batch, error)) {
        return false;
    }
    progress_start(&batch->progress, batch->count, "inputs");
    ok = jobs_run(batch->count, batch->threads, render_item, note_result, batch, error);
    progress_clear(&batch->progress);
    return ok;
}

static ExitStatus summarise(const Batch *batch) {
    ExitStatus worst = EXIT_OK;
    size_t failures = 0;
    json_t *list = json_array();
    for (const Item *item = batch->items; item < batch->items + batch->count; item++) {
        worst = item->status > worst ? item->status : worst;
        failures += item->status != EXIT_OK;
        json_array_append_new(list, json_pack("{so so si}", "input", json_text(item->input), "name",
                                              json_text(text_string(&item->name)), "status",
                                              (int)item->status));
    }
    if (failures > 0 && batch->count > 1) {
        print_message("%zu of %zu inputs failed", failures, batch->count);
    }
    const ExitStatus printed =
        batch->options->json
            ? print_json(json_pack("{sI sI sO}", "rendered", (json_int_t)(batch->count - failures),
                                   "failed", (json_int_t)failures, "inputs", list))
            : EXIT_OK;
    json_decref(list);
    return printed > worst ? printed : worst;
}

// A name that ends as a file's does is more likely a slip than a new folder.
static bool check_shared(const Outputs *outputs, rast_error *error) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const char *name = outputs->names[layer];
        if (name && !output_is_shared(name) &&
            (strcmp(name, "-") == 0 || is_file(name) || path_ends_with(name, ".png") ||
             path_ends_with(name, ".npy") || path_ends_with(name, ".json"))) {
            return fail(error, "%s: with several inputs, each output must be a folder or hold %s",
                        name, PLACEHOLDER);
        }
    }
    return true;
}

ExitStatus render_many(char *const *inputs, size_t count, const RenderOptions *options) {
    const int32_t threads = options->stage.context.threads;
    Batch batch = {options, calloc(count, sizeof(Item)), count, thread_count(threads),
                   .guard = {0}};
    rast_error error;
    if (!batch.items) {
        (void)fail_memory(&error);
        return report_error(&error);
    }
    for (size_t i = 0; i < count; i++) {
        batch.items[i].input = inputs[i];
    }
    const ExitStatus status = check_shared(&options->outputs, &error) && run_batch(&batch, &error)
                                  ? summarise(&batch)
                                  : report_error(&error);
    for (Item *item = batch.items; item < batch.items + count; item++) {
        text_free(&item->name);
        for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
            text_free(&item->paths[layer]);
        }
    }
    free(batch.items);
    guard_free(&batch.guard);
    return status;
}
