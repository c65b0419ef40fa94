// rastrum test: renders scenes and compares them with their goldens.
#include "cli/commands.h"
#include "cli/stage.h"
#include "cli/suite.h"
#include "cli/walk.h"
#include "common/compare/golden.h"
#include "common/file/file.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

static const char SCENE_SUFFIX[] = ".scene.json";
static const char *const GOLDEN_SUFFIXES[] = {".golden.png", ".golden.ids.png", NULL};

typedef struct Shard {
    int32_t index, count; // the index is from 1
} Shard;

typedef struct Tester {
    SuiteOptions options;
    rast_backend backend;
    bool update;
    const char *filter;
    Shard shard;

    const char *root;   // the one folder that was given, which names leave out; or ""
    Paths scenes;       // all that were found
    Paths orphans;      // goldens without a scene
    LIST(char *) tests; // the scenes to check
    Suite suite;
    size_t workers;
    rast_context *contexts[RAST_MAX_THREADS]; // one a worker
} Tester;

static bool parse_shard(const char *text, void *value, rast_error *error) {
    char *end;
    const long index = strtol(text, &end, 10);
    const long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || index < 1 || index > count || count > INT32_MAX) {
        return fail(error, "expected I/N with I from 1 to N, such as 2/4");
    }
    *(Shard *)value = (Shard){(int32_t)index, (int32_t)count};
    return true;
}

static int stem_length(const char *path, const char *suffix) {
    return (int)(strlen(path) - strlen(suffix));
}

static void add_test_name(const Tester *tester, const char *scene, Text *name) {
    const char *below = *tester->root ? path_below(tester->root, scene) : scene;
    text_add(name, "%.*s", stem_length(below, SCENE_SUFFIX), below);
}

static bool list_goldens(const Paths *scenes, Paths *goldens) {
    bool ok = true;
    for (size_t i = 0; ok && i < scenes->count; i++) {
        const char *scene = scenes->items[i];
        for (const char *const *suffix = GOLDEN_SUFFIXES; ok && *suffix; suffix++) {
            Text golden = {0};
            text_add(&golden, "%.*s%s", stem_length(scene, SCENE_SUFFIX), scene, *suffix);
            ok = !golden.failed && paths_add(goldens, text_string(&golden));
            text_free(&golden);
        }
    }
    paths_sort(goldens);
    return ok;
}

// Keeps only the goldens that no scene uses.
static bool keep_orphans(Paths *goldens, const Paths *scenes) {
    Paths used = {0};
    const bool ok = list_goldens(scenes, &used);
    size_t kept = 0;
    for (size_t i = 0; i < goldens->count; i++) {
        if (paths_contain(&used, goldens->items[i])) {
            free(goldens->items[i]);
        } else {
            goldens->items[kept++] = goldens->items[i];
        }
    }
    goldens->count = kept;
    paths_free(&used);
    return ok;
}

static bool find_scenes(Tester *tester, const Arguments *arguments, rast_error *error) {
    for (size_t i = 0; i < arguments->count; i++) {
        const char *operand = arguments->operands[i];
        if (path_ends_with(operand, SCENE_SUFFIX) && !is_folder(operand)) {
            if (!paths_add(&tester->scenes, operand)) {
                return fail_memory(error);
            }
        } else if (!walk_folder(operand, (const char *[]){SCENE_SUFFIX, NULL}, &tester->scenes,
                                error) ||
                   !walk_folder(operand, GOLDEN_SUFFIXES, &tester->orphans, error)) {
            return false;
        }
    }
    paths_sort(&tester->scenes);
    const char *first = arguments->operands[0];
    tester->root = arguments->count == 1 && is_folder(first) ? first : "";
    if (!tester->scenes.count) {
        return fail(error, "%s: no scenes found: their names must end in %s", first, SCENE_SUFFIX);
    }
    return keep_orphans(&tester->orphans, &tester->scenes) || fail_memory(error);
}

static bool is_wanted(const char *filter, const char *name) {
    return !filter || strstr(name, filter) || fnmatch(filter, name, 0) == 0;
}

// Shards take turns along the sorted list, so neighbours of like cost are spread over them.
static bool choose_tests(Tester *tester, rast_error *error) {
    size_t wanted = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < tester->scenes.count; i++) {
        Text name = {0};
        add_test_name(tester, tester->scenes.items[i], &name);
        ok = !name.failed;
        if (ok && is_wanted(tester->filter, text_string(&name)) &&
            wanted++ % (size_t)tester->shard.count + 1 == (size_t)tester->shard.index) {
            ok = list_push(&tester->tests, tester->scenes.items[i]);
        }
        text_free(&name);
    }
    if (!ok) {
        return fail_memory(error);
    }
    return wanted || fail(error, "no scene's name matches '%s'", tester->filter);
}

// Whole scenes are the better share of work. Only threads left over go to drawing each.
static bool create_contexts(Tester *tester, rast_error *error) {
    const size_t threads = suite_threads(&tester->options);
    const bool gl = tester->backend == RAST_BACKEND_GL;
    tester->workers = gl ? 1 : max_size(min_size(threads, tester->tests.count), 1);
    const rast_context_desc desc = {.backend = tester->backend,
                                    .threads = (int32_t)(threads / tester->workers)};
    for (size_t i = 0; i < tester->workers; i++) {
        tester->contexts[i] = rast_context_create(&desc, error);
        if (!tester->contexts[i]) {
            return false;
        }
    }
    return true;
}

static bool update_golden(Tester *tester, const GoldenCheck *check, rast_error *error) {
    for (GoldenPart part = 0; part < GOLDEN_PARTS; part++) {
        if (check->stale[part] && !suite_will_write(&tester->suite, check->paths[part], error)) {
            return false;
        }
    }
    return golden_update(check, error);
}

static bool judge(Tester *tester, const char *scene, const GoldenCheck *check, Result *result,
                  rast_error *error) {
    static const Outcome OUTCOMES[] = {[GOLDEN_MATCHES] = OUTCOME_PASSED,
                                       [GOLDEN_DIFFERS] = OUTCOME_FAILED,
                                       [GOLDEN_MISSING] = OUTCOME_MISSING,
                                       [GOLDEN_DAMAGED] = OUTCOME_ERROR};
    const bool updates = tester->update && check->verdict != GOLDEN_MATCHES;
    result->outcome = updates ? OUTCOME_UPDATED : OUTCOMES[check->verdict];
    text_add(&result->summary, "%s",
             updates && check->verdict == GOLDEN_MISSING ? "new" : text_string(&check->summary));
    text_add(&result->changes, "%s", text_string(&check->changes));
    if (updates) {
        return update_golden(tester, check, error);
    }
    if (check->verdict != GOLDEN_MATCHES) {
        text_add_shell_word(&result->command, program_invocation_name);
        text_add(&result->command, " test");
        command_add_path(&result->command, scene);
        text_add(&result->command, " --update%s",
                 tester->backend == RAST_BACKEND_GL ? " --backend gl" : "");
    }
    return suite_will_read(&tester->suite, check->paths, GOLDEN_PARTS, error);
}

static void check_scene(void *data, size_t index, size_t worker) {
    Tester *tester = data;
    const char *path = tester->tests.items[index];
    Result *result = &tester->suite.results[index];
    add_test_name(tester, path, &result->name);
    Text golden = {0};
    text_add(&golden, "%.*s%s", stem_length(path, SCENE_SUFFIX), path, GOLDEN_SUFFIXES[0]);

    rast_error error;
    rast_scene *scene = rast_scene_load(tester->contexts[worker], path, &error);
    print_warnings(scene);
    rast_target *target = NULL;
    GoldenCheck check = {0};
    bool ok = scene && (!golden.failed || fail_memory(&error));
    if (ok) {
        const rast_scene_info *info = rast_scene_describe(scene);
        rast_target_desc desc = info->target;
        desc.ids = true;
        target = rast_target_create(tester->contexts[worker], &desc, &error);
        ok = target && suite_will_read(&tester->suite, info->files, info->file_count, &error) &&
             rast_scene_draw(scene, target, NULL, &error) &&
             golden_check(&check, text_string(&golden), target, info->entities, info->entity_count,
                          &tester->suite.tolerance, &error) &&
             judge(tester, path, &check, result, &error);
        if (!ok && !strstr(error.message, path)) {
            error_prefix(&error, "%s", path);
        }
    }
    if (!ok) {
        result_set_error(result, &error);
        if (tester->backend == RAST_BACKEND_GL && error.status == RAST_ERROR_UNSUPPORTED) {
            result->outcome = OUTCOME_SKIPPED; // this driver cannot draw it
        }
    }
    suite_show(&tester->suite, result, &check.expected, &check.actual, &check.difference);
    golden_check_free(&check);
    rast_target_destroy(target);
    rast_scene_destroy(scene);
    text_free(&golden);
}

static json_t *list_orphans(const Tester *tester) {
    json_t *list = json_array();
    for (size_t i = 0; i < tester->orphans.count; i++) {
        Text note = {0};
        text_add(&note, "%s has no scene", tester->orphans.items[i]);
        print_message("%s", text_string(&note));
        report_note(tester->suite.report, text_string(&note));
        json_array_append_new(list, json_text(tester->orphans.items[i]));
        text_free(&note);
    }
    return json_pack("{so}", "orphans", list);
}

static ExitStatus run_tests(Tester *tester, const Arguments *arguments) {
    Suite *suite = &tester->suite;
    rast_error error;
    if (!find_scenes(tester, arguments, &error) || !choose_tests(tester, &error) ||
        !create_contexts(tester, &error)) {
        return report_error(&error);
    }
    const char *driver =
        tester->backend == RAST_BACKEND_GL ? rast_context_describe(tester->contexts[0]) : NULL;
    if (!suite_open(suite, &tester->options, tester->tests.count, "rastrum test", driver, &error) ||
        !suite_will_read(suite, (const char *const *)tester->scenes.items, tester->scenes.count,
                         &error) ||
        !suite_run(suite, tester->workers, check_scene, tester, &error)) {
        return report_error(&error);
    }
    if (!suite->count) {
        print_message("shard %d is empty: there are fewer scenes than shards", tester->shard.index);
    }
    return suite_finish(suite, list_orphans(tester));
}

ExitStatus command_test(int argc, char **argv) {
    Tester tester = {.shard = {1, 1}};
    const Option options[] = {
        {"update", 0, NULL, "replace the goldens that do not match", parse_flag, &tester.update},
        {"filter", 0, "PATTERN", "only scenes whose name contains or matches this", parse_text,
         &tester.filter},
        {"shard", 0, "I/N", "only share I of N, from 1", parse_shard, &tester.shard},
        BACKEND_OPTION(&tester.backend),
        SUITE_OPTIONS(&tester.options),
        {0},
    };
    const Usage usage = {"DIR|SCENE...",
                         1,
                         SIZE_MAX,
                         "Renders each NAME.scene.json, and compares its colour and IDs with\n"
                         "NAME.golden.png and NAME.golden.ids.png. By default they must be equal.",
                         "test golden --report report --junit results.xml",
                         options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return arguments.status;
    }
    const ExitStatus status = run_tests(&tester, &arguments);
    suite_close(&tester.suite);
    for (size_t i = 0; i < tester.workers; i++) {
        rast_context_destroy(tester.contexts[i]);
    }
    free(tester.tests.items);
    paths_free(&tester.scenes);
    paths_free(&tester.orphans);
    return status;
}
