// Runs piglit's .shader_test files through the public API: on the CPU back end or, with
// SHADER_RUNNER_GL set, on the driver, which checks how we adapt the text for it.
//
//     shader_runner FILE...
//
// It knows the commands that the generated tests use. A file that needs another one, or a part of
// GLSL that we refuse by name, is left out and listed. Exits with 1 if any other test fails.
#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/file/file.h"

#include <math.h>
#include <rastrum/rastrum.h>
#include <stdio.h>
#include <stdlib.h>

enum { WINDOW = 250, MAX_NUMBERS = 16 };

// What piglit's shaders take from the compatibility profile.
static const char PRELUDE[] = "#define gl_Vertex piglit_vertex\n"
                              "#define gl_ModelViewProjectionMatrix u_view_projection\n"
                              "#define ftransform() (u_view_projection * piglit_vertex)\n"
                              "#define gl_FrontColor piglit_color\n"
                              "#define gl_Color piglit_color\n"
                              "uniform mat4 u_view_projection;\n"
                              "varying vec4 piglit_color;\n"
                              "#type vertex\n"
                              "attribute vec4 piglit_vertex;\n";

typedef struct Test {
    rast_context *ctx;
    rast_target *target;
    rast_material *material;
    rast_camera camera;
    rast_color background;
    rast_error error;
} Test;

// Ends the section at the start of the next one. NULL if there is none of that name.
static char *section(char *text, const char *header) {
    char *start = strstr(text, header);
    if (!start) {
        return NULL;
    }
    start += strlen(header);
    const char *end = strstr(start, "\n[");
    return strndup(start, end ? (size_t)(end - start) : strlen(start));
}

// Reads the numbers in a command, whatever stands between them.
static size_t read_numbers(const char *text, double numbers[MAX_NUMBERS]) {
    size_t count = 0;
    for (char *end; *text && count<MAX_NUMBERS; text = end> text ? end : text + 1) {
        numbers[count] = strtod(text, &end);
        count += end > text;
    }
    return count;
}

static bool set_uniform(Test *test, const char *arguments) {
    char type[32], name[128];
    int used = 0;
    double numbers[MAX_NUMBERS];
    if (sscanf(arguments, "%31s %127s%n", type, name, &used) != 2) {
        return fail(&test->error, "cannot read the uniform");
    }
    const rast_uniform uniform = {name, read_numbers(arguments + used, numbers),
                                  .doubles = numbers};
    return rast_material_set(test->material, &uniform, 1, &test->error);
}

// `box` is x, y, width and height, in units of `scale` from `origin`.
static bool draw_rect(Test *test, const double box[4], double scale, double origin) {
    float corners[8];
    for (size_t i = 0; i < 8; i++) {
        const size_t axis = i % 2;
        corners[i] =
            (float)((box[axis] + (i / 2 >> axis & 1 ? box[2 + axis] : 0)) * scale + origin);
    }
    const rast_geometry rect = {.vertex_count = 4,
                                .positions = {corners, .format = RAST_FORMAT_FLOAT2},
                                .topology = RAST_TRIANGLE_STRIP};
    const rast_custom_blend replace = {.color = {.src = RAST_FACTOR_ONE},
                                       .alpha = {.src = RAST_FACTOR_ONE}};
    rast_begin(test->ctx, test->target, &(rast_pass){.keep = true, .camera = &test->camera});
    rast_draw(test->ctx, &(rast_draw_desc){.geometry = &rect,
                                           .material = test->material,
                                           .state = {.blend = RAST_BLEND_CUSTOM,
                                                     .custom_blend = &replace,
                                                     .depth = RAST_DEPTH_OFF}});
    return rast_end(test->ctx, &test->error);
}

// Rows count from the bottom, and piglit's tolerance is 0.01.
static bool probe(Test *test, const double box[4], const double *expected, size_t channels) {
    const rast_buffers buffers = rast_target_buffers(test->target);
    for (int32_t y = (int32_t)box[1]; y < min_i32((int32_t)(box[1] + box[3]), WINDOW); y++) {
        for (int32_t x = (int32_t)box[0]; x < min_i32((int32_t)(box[0] + box[2]), WINDOW); x++) {
            const uint8_t *pixel =
                buffers.pixels + (size_t)(WINDOW - 1 - y) * buffers.pixel_stride + 4 * (size_t)x;
            for (size_t i = 0; i < min_size(channels, 4); i++) {
                if (fabs(pixel[i] / 255.0 - expected[i]) > 0.01) {
                    return fail(&test->error, "pixel (%d, %d) is %d %d %d %d", x, y, pixel[0],
                                pixel[1], pixel[2], pixel[3]);
                }
            }
        }
    }
    return true;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool run_command(Test *test, const char *line) {
    double n[MAX_NUMBERS] = {0};
    read_numbers(line + strcspn(line, "-0123456789."), n);
    const size_t channels = strstr(line, " rgba") ? 4 : 3;
    if (starts_with(line, "uniform ")) {
        return set_uniform(test, line + strlen("uniform "));
    }
    if (starts_with(line, "clear color")) {
        test->background = rast_rgba((float)n[0], (float)n[1], (float)n[2], (float)n[3]);
        return true;
    }
    if (strcmp(line, "clear") == 0) {
        rast_begin(test->ctx, test->target, &(rast_pass){.background = test->background});
        return rast_end(test->ctx, &test->error);
    }
    if (strcmp(line, "ortho") == 0) {
        float *m = test->camera.matrix.m;
        m[0] = m[5] = 2.0F / WINDOW;
        m[12] = m[13] = -1;
        return true;
    }
    if (starts_with(line, "draw rect") && !strstr(line, "tex")) {
        return strstr(line, "ortho") ? draw_rect(test, n, 2.0 / WINDOW, -1)
                                     : draw_rect(test, n, 1, 0);
    }
    if (starts_with(line, "probe rect rgb")) {
        return probe(test, n, n + 4, channels);
    }
    if (starts_with(line, "probe all rgb")) {
        return probe(test, (double[]){0, 0, WINDOW, WINDOW}, n, channels);
    }
    if (starts_with(line, "probe rgb")) {
        return probe(test, (double[]){n[0], n[1], 1, 1}, n + 2, channels);
    }
    return fail_as(&test->error, RAST_ERROR_UNSUPPORTED, "the command is not supported");
}

static bool run_commands(Test *test, char *commands) {
    for (char *rest, *line = strtok_r(commands, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        line += strspn(line, " \t");
        line[strcspn(line, "#")] = 0;
        if (*line && !run_command(test, line)) {
            return fail_in(&test->error, "%s", line);
        }
    }
    return true;
}

static bool run_test(Test *test, char *text) {
    char *vertex = section(text, "[vertex shader]");
    char *fragment = section(text, "[fragment shader]");
    char *commands = section(text, "[test]");
    const rast_material_desc desc = {
        .vertex.text = vertex ? vertex : "void main() { gl_Position = gl_Vertex; }",
        .fragment.text = fragment ? fragment : "void main() { gl_FragColor = gl_Color; }",
        .prelude.text = PRELUDE,
        .bind = &(rast_name_pair){"piglit_vertex", "a_position"},
        .bind_count = 1};
    test->material = rast_material_create(test->ctx, &desc, &test->error);
    test->camera = (rast_camera){.type = RAST_CAMERA_MATRIX,
                                 .matrix = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}};
    const bool ok = test->material &&
                    (commands ? run_commands(test, commands) : fail(&test->error, "no [test]"));
    rast_material_destroy(test->material);
    free(vertex);
    free(fragment);
    free(commands);
    return ok;
}

int main(int argc, char **argv) {
    Test test = {0};
    const rast_backend backend = getenv("SHADER_RUNNER_GL") ? RAST_BACKEND_GL : RAST_BACKEND_CPU;
    test.ctx = rast_context_create(&(rast_context_desc){backend, .threads = 1}, &test.error);
    const rast_target_desc window = {.width = WINDOW, .height = WINDOW};
    test.target = test.ctx ? rast_target_create(test.ctx, &window, &test.error) : NULL;
    if (!test.target || argc < 2) {
        fprintf(stderr, "%s\n", test.target ? "usage: shader_runner FILE..." : test.error.message);
        return 2;
    }
    int passed = 0, left_out = 0;
    for (int i = 1; i < argc; i++) {
        Bytes text;
        if (file_read_text(&text, argv[i], 1 << 24, &test.error) &&
            run_test(&test, (char *)text.data)) {
            passed++;
        } else {
            const bool refused = strstr(test.error.message, "not supported");
            left_out += refused;
            printf("%s %s: %s\n", refused ? "LEFT OUT" : "FAILED", argv[i], test.error.message);
        }
        free(text.data);
    }
    const int failures = argc - 1 - passed - left_out;
    printf("%d passed, %d left out, %d failed\n", passed, left_out, failures);
    rast_context_destroy(test.ctx);
    return failures ? 1 : 0;
}
