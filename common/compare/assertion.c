// rast_golden_check: one golden test, for a C program's own suite.
#include "common/compare/golden.h"
#include "common/compare/paint.h"
#include "common/file/file.h"

#include <rastrum/golden.h>
#include <rastrum/image.h>

#include <stdlib.h>

// "menu.golden.png" and "menu.png" both give "menu".
static int stem_length(const char *path) {
    const char *suffix = path_ends_with(path, ".golden.png") ? ".golden.png" : ".png";
    return (int)(strlen(path) - strlen(suffix));
}

static bool save_actual(const GoldenCheck *check, GoldenPart part, rast_error *error) {
    const char *golden = check->paths[GOLDEN_COLOR];
    Text path = {0};
    text_add(&path, "%.*s.actual%s.png", stem_length(golden), golden,
             part == GOLDEN_IDS ? ".ids" : "");
    const bool ok = path.failed ? fail_memory(error)
                                : golden_save_part(&check->actual, part, text_string(&path), error);
    text_free(&path);
    return ok;
}

static bool save_difference(const GoldenCheck *check, rast_error *error) {
    const char *golden = check->paths[GOLDEN_COLOR];
    Text path = {0};
    text_add(&path, "%.*s.diff.png", stem_length(golden), golden);
    const bool ok = path.failed ? fail_memory(error)
                                : difference_save(&check->difference, &check->expected,
                                                  &check->actual, text_string(&path), error);
    text_free(&path);
    return ok;
}

// The list of entities comes last, since it is what a message that is too long can best lose.
static bool fail_with_evidence(const GoldenCheck *check, rast_error *error) {
    const char *path = check->paths[GOLDEN_COLOR];
    rast_error cause;
    const bool saved = save_actual(check, GOLDEN_COLOR, &cause) &&
                       (!check->actual.ids || save_actual(check, GOLDEN_IDS, &cause)) &&
                       (!check->difference.marks || save_difference(check, &cause));
    if (saved) {
        error_set(&cause, RAST_OK, "See %.*s.actual.png; RASTRUM_UPDATE=1 approves it.",
                  stem_length(path), path);
    }
    error_set(error, RAST_ERROR_INPUT, "%s\n%s\n%s", text_string(&check->summary), cause.message,
              text_string(&check->changes));
    return check->verdict == GOLDEN_DIFFERS && fail_in(error, "%s", path);
}

bool rast_golden_check(const rast_target *target, const char *path, const rast_golden_desc *desc,
                       rast_error *error) {
    if (!target || !path) {
        return fail(error, "rast_golden_check: the target or the path is NULL");
    }
    if (!path_ends_with(path, ".png")) {
        return fail(error, "%s: a golden's name must end in .png", path);
    }
    const rast_golden_desc options = desc ? *desc : (rast_golden_desc){0};
    const Tolerance tolerance = {
        .levels = options.tolerance, .max_pixels = options.max_pixels, .shift = options.shift};
    const char *variable = getenv("RASTRUM_UPDATE");
    const bool update = options.update || (variable && strcmp(variable, "1") == 0);
    GoldenCheck check;
    bool ok = golden_check(&check, path, target, options.entities, options.entity_count, &tolerance,
                           error);
    if (ok && check.verdict != GOLDEN_MATCHES) {
        ok = update ? golden_update(&check, error) : fail_with_evidence(&check, error);
    }
    golden_check_free(&check);
    return ok;
}
