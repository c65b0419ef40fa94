#include "cli/parity_output.h"

#include "cli/entity.h"
#include "cli/suite.h"
#include "common/draw/srgb.h"

#include <stdlib.h>

enum { ENTITIES_LISTED = 10 };

// From CAUSE_ROUNDING on.
static const ReportCause CAUSES[CAUSE_COUNT - 1] = {
    {"rounding", "each step of filtering and blending may round either way", 0x8a94a6},
    {"texel boundary", "the sample may move onto, or towards, the next texel", 0x2fb86e},
    {"mip level", "OpenGL leaves the mip level open between two bounds", 0x22b8cf},
    {"shader precision", "a shader's function or branch is within its precision", 0xd9739f},
    {"alpha cutoff", "the fragment's alpha is within rounding of the cutoff", 0xf2c230},
    {"depth tie", "two surfaces are too close for the depth test to be sure", 0xa470f0},
    {"edge tie", "the sample is within the driver's precision of an edge", 0x3b7ff5},
    {"unexplained", "outside all that OpenGL allows: one side is wrong", 0xff2d2d},
};

static const char *const CAUSE_KEYS[CAUSE_COUNT - 1] = {
    "rounding",     "texel_boundary", "mip_level", "shader_precision",
    "alpha_cutoff", "depth_tie",      "edge_tie",  "unexplained",
};

size_t differing_pixels(const size_t counts[CAUSE_COUNT]) {
    size_t total = 0;
    for (size_t cause = CAUSE_ROUNDING; cause < CAUSE_COUNT; cause++) {
        total += counts[cause];
    }
    return total;
}

// The first pass with an unexplained pixel, or else the last.
static size_t telling_pass(const Parity *parity) {
    size_t pass = 0;
    while (pass + 1 < parity->passes.count &&
           !parity->passes.items[pass].counts[CAUSE_UNEXPLAINED]) {
        pass++;
    }
    return pass;
}

// Text

static void describe_causes(Text *text, const size_t counts[CAUSE_COUNT]) {
    const char *separator = ": ";
    for (size_t cause = CAUSE_COUNT - 1; cause > CAUSE_NONE; cause--) {
        if (counts[cause]) {
            text_add(text, "%s%zu %s", separator, counts[cause], CAUSES[cause - 1].name);
            separator = ", ";
        }
    }
}

void describe_counts(Text *text, const size_t counts[CAUSE_COUNT]) {
    const size_t differing = differing_pixels(counts);
    text_add(text, "%zu of %zu pixels differ", differing, differing + counts[CAUSE_NONE]);
    describe_causes(text, counts);
}

static void describe_side(Text *text, const char *label, const ParityPass *pass, size_t side) {
    const Snapshot *result = &pass->results[side];
    const uint8_t *rgba = result->pixels + 4 * pass->example;
    text_add(text, "  %-8s colour %d %d %d %d", label, rgba[0], rgba[1], rgba[2], rgba[3]);
    if (result->ids) {
        text_add(text, ", ID %d%s", result->ids[pass->example],
                 pass->example_allowed.may_have_id[side] ? "" : " (not allowed)");
    }
    const float nearness = snapshot_nearness(result, pass->example);
    if (!signbit(nearness)) {
        text_add(text, ", depth %.8f", 1.0 - nearness);
    }
}

static void describe_allowed(Text *text, const ParityPass *pass) {
    const Allowed *allowed = &pass->example_allowed;
    text_add(text, "  %-8s colour", "allowed");
    for (size_t c = 0; c < 4; c++) {
        const int low = allowed->color.low[c], high = allowed->color.high[c];
        text_add(text, low == high ? " %d" : " %d-%d", low, high);
    }
    if (pass->results->nearness && allowed->may_be_written) {
        text_add(text, ", depth %.8f-%.8f", 1 - allowed->nearness.high, 1 - allowed->nearness.low);
    }
}

static void describe_details(Text *text, const Verdict *verdict) {
    const Parity *parity = verdict->parity;
    for (size_t i = 0; i < min_size(parity->entities.count, ENTITIES_LISTED); i++) {
        describe_entity(text, verdict->scene, parity->entities.items[i].id);
        describe_causes(text, parity->entities.items[i].counts);
        text_add(text, "\n");
    }
    if (parity->entities.count > ENTITIES_LISTED) {
        text_add(text, "and %zu more, which --json lists\n",
                 parity->entities.count - ENTITIES_LISTED);
    }
    if (verdict->outcome != OUTCOME_FAILED) {
        return;
    }
    const size_t number = telling_pass(parity);
    const ParityPass *pass = &parity->passes.items[number];
    const size_t width = (size_t)pass->results->width;
    text_add(text, "the first unexplained pixel is %zu %zu", pass->example % width,
             pass->example / width);
    if (parity->passes.count > 1) {
        text_add(text, " of pass %zu", number + 1);
    }
    text_add(text, "\n");
    describe_side(text, "CPU", pass, SIDE_CPU);
    text_add(text, "\n");
    describe_side(text, "OpenGL", pass, SIDE_GL);
    text_add(text, "\n");
    describe_allowed(text, pass);
    text_add(text, "\n");
}

static void describe_outcome(Text *text, const Verdict *verdict) {
    if (verdict->reason) {
        text_add(text, "%s", verdict->reason);
    } else {
        describe_counts(text, verdict->parity->counts);
    }
}

void verdict_print(const Verdict *verdict, bool detailed) {
    Text summary = {0};
    describe_outcome(&summary, verdict);
    print_line("%-7s %s: %s", outcome_name(verdict->outcome), verdict->path, text_string(&summary));
    text_free(&summary);
    if (!verdict->reason && (detailed || verdict->outcome == OUTCOME_FAILED)) {
        Text details = {0};
        describe_details(&details, verdict);
        print_indented(text_string(&details));
        text_free(&details);
    }
}

// JSON

json_t *causes_json(const size_t counts[CAUSE_COUNT]) {
    json_t *object = json_object();
    for (size_t cause = CAUSE_ROUNDING; cause < CAUSE_COUNT; cause++) {
        json_object_set_new(object, CAUSE_KEYS[cause - 1], json_integer((json_int_t)counts[cause]));
    }
    return object;
}

static json_t *entities_json(const Verdict *verdict) {
    json_t *array = json_array();
    for (size_t i = 0; i < verdict->parity->entities.count; i++) {
        const ParityEntity *entity = &verdict->parity->entities.items[i];
        json_array_append_new(
            array, json_pack("{s:i, s:o, s:o}", "id", entity->id, "name",
                             json_text(rast_scene_entity_name(verdict->scene, entity->id)),
                             "causes", causes_json(entity->counts)));
    }
    return array;
}

static json_t *example_json(const Verdict *verdict) {
    if (verdict->outcome != OUTCOME_FAILED) {
        return json_null();
    }
    const size_t number = telling_pass(verdict->parity);
    const ParityPass *pass = &verdict->parity->passes.items[number];
    const size_t width = (size_t)pass->results->width;
    return json_pack("{s:i, s:i, s:i}", "pass", (int)number + 1, "x", (int)(pass->example % width),
                     "y", (int)(pass->example / width));
}

json_t *verdict_json(const Verdict *verdict) {
    json_t *path = json_text(verdict->path);
    const char *status = outcome_name(verdict->outcome);
    if (verdict->reason) {
        return json_pack("{s:o, s:s, s:o}", "name", path, "outcome", status, "reason",
                         json_text(verdict->reason));
    }
    const size_t *counts = verdict->parity->counts;
    return json_pack("{s:o, s:s, s:I, s:o, s:o, s:o}", "name", path, "outcome", status,
                     "differing_pixels", (json_int_t)differing_pixels(counts), "causes",
                     causes_json(counts), "entities", entities_json(verdict), "first_unexplained",
                     example_json(verdict));
}

// The report

Report *parity_report_create(const char *folder, const char *driver, rast_error *error) {
    const ReportDesc desc = {
        .folder = folder,
        .title = "Parity",
        .subtitle = driver,
        .expected_label = "CPU",
        .actual_label = "OpenGL",
        .causes = CAUSES,
        .cause_count = COUNT_OF(CAUSES),
    };
    return report_create(&desc, error);
}

// `straight` has room for both pictures.
static void report_pictures(const Verdict *verdict, ReportCase *entry, uint8_t *straight) {
    const rast_scene_info *info = rast_scene_describe(verdict->scene);
    const ParityPass *pass = &verdict->parity->passes.items[telling_pass(verdict->parity)];
    const size_t area = snapshot_area(pass->results);
    Srgb srgb;
    if (pass->results->linear) {
        srgb_tabulate(&srgb);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const Snapshot *result = &pass->results[side];
        uint8_t *pixels = straight + side * 4 * area;
        unpremultiply(result->pixels, pixels, area, result->linear ? &srgb : NULL);
        *(side == SIDE_CPU ? &entry->expected : &entry->actual) = (Picture){
            result->width,      result->height,          pixels,
            .ids = result->ids, .names = info->entities, .name_count = info->entity_count};
    }
    entry->causes = pass->causes;
}

static void explain_command(Text *command, const Verdict *verdict, const ParityPass *pass) {
    const size_t width = (size_t)pass->results->width;
    text_add(command, "rastrum explain");
    command_add_path(command, verdict->path);
    text_add(command, " %zu %zu --size %zux%d", pass->example % width, pass->example / width, width,
             pass->results->height);
    if (verdict->time.set) {
        text_add(command, " --time %.9g", verdict->time.value);
    }
}

bool verdict_report(const Verdict *verdict, Report *report, rast_error *error) {
    Text summary = {0}, details = {0}, command = {0};
    ReportCase entry = {.name = verdict->path, .outcome = verdict->outcome};
    uint8_t *straight = NULL;
    bool ok = true;
    describe_outcome(&summary, verdict);
    if (!verdict->reason) {
        const size_t number = telling_pass(verdict->parity);
        const ParityPass *pass = &verdict->parity->passes.items[number];
        describe_details(&details, verdict);
        if (verdict->outcome == OUTCOME_FAILED && number + 1 == verdict->parity->passes.count) {
            explain_command(&command, verdict, pass);
            entry.command = text_string(&command);
            entry.command_label = "To see what reached that pixel";
        }
        straight = malloc(snapshot_area(pass->results) * 4 * SIDE_COUNT);
        ok = straight != NULL;
        if (ok) {
            report_pictures(verdict, &entry, straight);
        }
    }
    entry.summary = text_string(&summary);
    entry.details = text_string(&details);
    ok = ok && !summary.failed && !details.failed && !command.failed;
    if (ok) {
        report_add(report, &entry);
    }
    free(straight);
    text_free(&summary);
    text_free(&details);
    text_free(&command);
    return ok || fail_memory(error);
}
