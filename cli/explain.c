// rastrum explain: every fragment that reached one pixel, and what became of it.
#include "cli/explain.h"

#include "cli/commands.h"
#include "cli/entity.h"
#include "common/scene/scene.h"

#include <rastrum/explain.h>

#include <math.h>

typedef struct Story {
    const Stage *stage;
    int32_t x, y;
    rast_explanation explanation;
} Story;

static const struct {
    const char *key, *words;
} FATES[] = {
    [RAST_FATE_DRAWN] = {NULL, "drawn"},
    [RAST_FATE_CULLED] = {"cull", "culled"},
    [RAST_FATE_SCISSOR] = {"scissor", "outside the scissor"},
    [RAST_FATE_DISCARDED] = {"discarded", "discarded by its shader"},
    [RAST_FATE_ALPHA_CUTOFF] = {"alpha_cutoff", "below the alpha cutoff"},
    [RAST_FATE_DEPTH] = {"depth", "failed the depth test"},
};

// Its place in the scene's "draws", where one item may make many draw calls.
static size_t scene_draw(const Story *story, const rast_fragment *fragment) {
    return pass_item_of_call(&story->stage->scene->main, fragment->draw);
}

static const uint8_t *final_color(const Story *story) {
    const rast_buffers buffers = rast_target_buffers(story->stage->target);
    return buffers.pixels + (size_t)story->y * buffers.pixel_stride + 4 * (size_t)story->x;
}

static int32_t final_id(const Story *story) {
    return rast_target_id_at(story->stage->target, story->x, story->y);
}

static const char *name_of(const Story *story, int32_t id) {
    return rast_scene_entity_name(story->stage->scene, id);
}

// Text

static void print_shade(const char *label, const float rgba[4]) {
    print_line("   %-13s %.1f %.1f %.1f %.1f", label, 255.0 * rgba[0], 255.0 * rgba[1],
               255.0 * rgba[2], 255.0 * rgba[3]);
}

static bool print_fragment(const Story *story, size_t index) {
    const rast_fragment *f = &story->explanation.fragments[index];
    Text entity = {0};
    describe_entity(&entity, story->stage->scene, f->id);
    const bool whole = !entity.failed;
    print_line("%zu. draw %zu, primitive %u, %s: %s%s", index + 1, scene_draw(story, f),
               f->primitive, text_string(&entity), FATES[f->fate].words,
               f->passed && !f->wrote_id ? ", leaving the ID" : "");
    text_free(&entity);
    if (rast_scene_describe(story->stage->scene)->target.samples > 1) {
        print_line("   %-13s %d of 4 covered, %d passed", "samples", __builtin_popcount(f->covered),
                   __builtin_popcount(f->passed));
    }
    print_line("   %-13s %.4f %.4f %.4f", "barycentrics", f->barycentrics[0], f->barycentrics[1],
               f->barycentrics[2]);
    if (f->textured) {
        print_line("   %-13s %.5f %.5f, mip level %.2f", "UV", f->uv[0], f->uv[1], f->mip_level);
        print_shade("texel", f->texel);
    }
    print_shade("colour", f->color);
    print_line("   %-13s %.8f, over %.8f%s", "depth", f->depth, f->depth_before,
               f->wrote_depth ? ", written" : "");
    if (f->passed) {
        print_line("   %-13s %d %d %d %d -> %d %d %d %d", "pixel", f->before[0], f->before[1],
                   f->before[2], f->before[3], f->after[0], f->after[1], f->after[2], f->after[3]);
    }
    return whole;
}

static bool print_story(const Story *story) {
    const uint8_t *rgba = final_color(story);
    const size_t count = story->explanation.fragment_count;
    Text entity = {0};
    describe_entity(&entity, story->stage->scene, final_id(story));
    print_line("pixel %d %d is %d %d %d %d, %s; %zu fragment%s reached it", story->x, story->y,
               rgba[0], rgba[1], rgba[2], rgba[3], text_string(&entity), count,
               count == 1 ? "" : "s");
    bool whole = !entity.failed;
    text_free(&entity);
    for (size_t i = 0; whole && i < count; i++) {
        whole = print_fragment(story, i);
    }
    return whole;
}

// JSON

// JSON has no NaN or infinity.
static json_t *number_json(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *floats_json(const float *values, size_t count, double scale) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, number_json(values[i] * scale));
    }
    return list;
}

static json_t *pixel_json(const uint8_t rgba[4]) {
    return json_pack("[iiii]", rgba[0], rgba[1], rgba[2], rgba[3]);
}

static json_t *fragment_json(const Story *story, const rast_fragment *f) {
    return json_pack("{sI sI si so ss? sb sb si si so so so so so so so so so}", "draw",
                     (json_int_t)scene_draw(story, f), "primitive", (json_int_t)f->primitive, "id",
                     f->id, "name", json_text(name_of(story, f->id)), "rejected_by",
                     FATES[f->fate].key, "wrote_id", f->wrote_id, "wrote_depth", f->wrote_depth,
                     "covered", f->covered, "passed", f->passed, "barycentrics",
                     floats_json(f->barycentrics, 3, 1), "uv",
                     f->textured ? floats_json(f->uv, 2, 1) : json_null(), "mip_level",
                     f->textured ? number_json(f->mip_level) : json_null(), "texel",
                     f->textured ? floats_json(f->texel, 4, 255) : json_null(), "color",
                     floats_json(f->color, 4, 255), "depth", number_json(f->depth), "depth_before",
                     number_json(f->depth_before), "before", pixel_json(f->before), "after",
                     pixel_json(f->after));
}

static json_t *story_json(const Story *story) {
    json_t *fragments = json_array();
    for (size_t i = 0; fragments && i < story->explanation.fragment_count; i++) {
        if (json_array_append_new(fragments,
                                  fragment_json(story, &story->explanation.fragments[i]))) {
            json_decref(fragments);
            fragments = NULL;
        }
    }
    return json_pack("{si si so si so so}", "x", story->x, "y", story->y, "color",
                     pixel_json(final_color(story)), "id", final_id(story), "name",
                     json_text(name_of(story, final_id(story))), "fragments", fragments);
}

// The explanation lasts until the probe is destroyed. NULL on failure.
static rast_probe *follow_pixel(Story *story, const rast_frame *frame, rast_error *error) {
    const Stage *stage = story->stage;
    rast_probe *probe = rast_probe_create(stage->target, story->x, story->y, error);
    if (!probe || !rast_scene_draw(stage->scene, stage->target, frame, error)) {
        rast_probe_destroy(probe);
        return NULL;
    }
    story->explanation = rast_probe_explain(probe);
    return probe;
}

bool explain_print(const Stage *stage, int32_t x, int32_t y, const rast_frame *frame,
                   rast_error *error) {
    Story story = {.stage = stage, .x = x, .y = y};
    rast_probe *probe = follow_pixel(&story, frame, error);
    if (!probe) {
        return false;
    }
    const bool whole = print_story(&story);
    rast_probe_destroy(probe);
    return whole || fail_memory(error);
}

static ExitStatus explain(const Stage *stage, char *const pixel[2], const rast_frame *frame,
                          bool json) {
    Story story = {.stage = stage};
    rast_error error;
    if (!stage_parse_pixel(stage, pixel, &story.x, &story.y, &error)) {
        return report_error(&error);
    }
    if (!json) {
        return explain_print(stage, story.x, story.y, frame, &error) ? EXIT_OK
                                                                     : report_error(&error);
    }
    return follow_pixel(&story, frame, &error) ? print_json(story_json(&story))
                                               : report_error(&error);
}

static bool parse_cpu(const char *text, void *value, rast_error *error) {
    return parse_backend(text, value, error) &&
           (*(rast_backend *)value == RAST_BACKEND_CPU ||
            fail(error,
                 "a driver's stages cannot be followed; 'rastrum parity' examines its pixels"));
}

ExitStatus command_explain(int argc, char **argv) {
    StageDesc desc = {.ids = true, .depth = true};
    rast_frame frame = {0};
    bool json = false;
    const Option options[] = {
        SIZE_OPTION(&desc.size),
        TIME_OPTION(&frame.time),
        MODEL_OPTIONS(&desc.model),
        THREADS_OPTION(&desc.context.threads),
        {"backend", 0, "cpu", "only the CPU's stages can be followed", parse_cpu,
         &desc.context.backend},
        JSON_OPTION(&json),
        {0},
    };
    const Usage usage = {
        "SCENE X Y",
        3,
        3,
        "Lists every fragment that reached a pixel on the CPU, and what became of it.",
        "explain level.scene.json 160 100",
        options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return arguments.status;
    }
    rast_error error = {0};
    Stage stage;
    if (!stage_open(&stage, arguments.operands[0], &desc, &error)) {
        return report_error(&error);
    }
    const ExitStatus status = explain(&stage, arguments.operands + 1, &frame, json);
    stage_close(&stage);
    return status;
}
