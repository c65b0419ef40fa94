// OpenGL set up for speed alone, on the loads where the back end's own set-up costs a driver time.
//
// - Points and wireframes are the driver's own points and lines, with no geometry shader.
// - Untinted 2D quads get what llvmpipe's 2D fast path asks for: a BGRA target and textures, a
//   shader that only fetches, and short draws.
#include "bench/peer.h"
#include "common/base/basics.h"
#include "common/base/clock.h"
#include "common/draw/context.h"
#include "gpu/guest.h"
#include "gpu/pipeline.h"
#include "gpu/surface.h"
#include "gpu/upload.h"

#include <stdlib.h>

// Mesa cuts a longer draw in the middle of a quad, and then takes its general path.
enum { FAST_PATH_INDICES = 960 };

// Newer versions of Mesa take the fast path only if the coordinate is swizzled.
static const char VERTEX_SHADER[] = "layout(location = 0) in vec4 a_position;\n"
                                    "layout(location = 1) in vec2 a_uv;\n"
                                    "layout(location = 2) in vec4 a_color;\n"
                                    "layout(location = 4) in int a_id;\n"
                                    "uniform mat4 u_view_projection;\n"
                                    "out vec2 v_vu;\n"
                                    "out vec4 v_color;\n"
                                    "flat out int v_id;\n"
                                    "void main() {\n"
                                    "    gl_Position = u_view_projection * a_position;\n"
                                    "    v_vu = a_uv.yx;\n"
                                    "    v_color = a_color;\n"
                                    "    v_id = a_id;\n"
                                    "}\n";

static const char FRAGMENT_SHADER[] = "uniform sampler2D u_texture;\n"
                                      "in vec2 v_vu;\n"
                                      "in vec4 v_color;\n"
                                      "layout(location = 0) out vec4 o_color;\n"
                                      "#ifdef IDS\n"
                                      "flat in int v_id;\n"
                                      "layout(location = 1) out int o_id;\n"
                                      "#endif\n"
                                      "void main() {\n"
                                      "#ifdef TEXTURED\n"
                                      "    o_color = texture(u_texture, v_vu.yx);\n"
                                      "#else\n"
                                      "    o_color = v_color;\n"
                                      "#endif\n"
                                      "#ifdef IDS\n"
                                      "    o_id = v_id;\n"
                                      "#endif\n"
                                      "}\n";

typedef struct Lean {
    GLuint stroke_program, quad_program;
    LIST(GLuint) reordered; // the textures that are BGRA by now
} Lean;

static bool is_stroke(const DrawState *state) {
    return state->primitive == PRIMITIVE_POINT || state->wireframe;
}

static bool accepts(const Draw *draw, const rast_target *target) {
    static const float white[4] = {1, 1, 1, 1};
    const DrawState *state = draw->state;
    const TextureImage *image = state->textures[0];
    if (state->material || state->texture_count > 1 || target->samples > 1 || target->linear) {
        return false;
    }
    if (is_stroke(state)) {
        return !image && state->blend == RAST_BLEND_ALPHA && state->cull == RAST_CULL_NONE;
    }
    return image && !image->mipmaps && !target->ids && state->depth == RAST_DEPTH_OFF &&
           state->primitive == PRIMITIVE_TRIANGLE && !state->vertex_colors &&
           same_bytes(draw->tint, white, sizeof white) &&
           (state->blend == RAST_BLEND_PREMULTIPLIED ||
            (state->blend == RAST_BLEND_OPAQUE && !image->translucent));
}

// Mesa stores the bound texture as BGRA when it is given that, and no sized format.
static void reorder_channels(const Gl *gl, Lean *lean, int32_t width, int32_t height) {
    GLint name = 0;
    gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &name);
    for (size_t i = 0; i < lean->reordered.count; i++) {
        if (lean->reordered.items[i] == (GLuint)name) {
            return;
        }
    }
    void *texels = need_made(calloc((size_t)width * (size_t)height, 4), NULL);
    gl->GetTexImage(GL_TEXTURE_2D, 0, GL_BGRA, GL_UNSIGNED_BYTE, texels);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE, texels);
    free(texels);
    need(list_push(&lean->reordered, (GLuint)name), NULL);
}

static bool use_program(const Gl *gl, GLuint *name, const char *prelude, const Draw *draw,
                        const rast_target *target, rast_error *error) {
    if (!*name) {
        const ProgramText text = {
            .prelude = prelude, .vertex = VERTEX_SHADER, .fragment = FRAGMENT_SHADER};
        *name = program_link(gl, &text, error);
    }
    Program program = {.name = *name};
    memset(program.uniforms, -1, sizeof program.uniforms);
    program.uniforms[UNIFORM_VIEW_PROJECTION] = gl->GetUniformLocation(*name, "u_view_projection");
    gl->UseProgram(*name);
    pipeline_set_state_uniforms(gl, &program, draw->state, target);
    return *name != 0;
}

static bool draw_strokes(const Gl *gl, Lean *lean, const Draw *draw, const rast_target *target,
                         rast_error *error) {
    const char *prelude = target->ids ? "#define IDS\n" : "";
    if (!use_program(gl, &lean->stroke_program, prelude, draw, target, error)) {
        return false;
    }
    gl->VertexAttrib4f(ATTRIBUTE_COLOR, 1, 1, 1, 1);
    gl->PointSize(draw->state->point_size);
    gl->DrawElements(draw->state->wireframe ? GL_LINES : GL_POINTS, (GLsizei)draw->index_count,
                     GL_UNSIGNED_INT, NULL);
    return true;
}

static bool draw_quads(Device *device, Lean *lean, const Draw *draw, const rast_target *target,
                       rast_error *error) {
    const Gl *gl = &device->gl;
    TextureImage *image = draw->state->textures[0];
    if (!use_program(gl, &lean->quad_program, "#define TEXTURED\n", draw, target, error) ||
        !texture_bind(device, image, state_texture_use(draw->state, target), error)) {
        return false;
    }
    reorder_channels(gl, lean, image->width, image->height);
    for (size_t first = 0; first < draw->index_count; first += FAST_PATH_INDICES) {
        gl->DrawElements(GL_TRIANGLES,
                         (GLsizei)min_size(FAST_PATH_INDICES, draw->index_count - first),
                         GL_UNSIGNED_INT, gl_offset(first * sizeof(uint32_t)));
    }
    return true;
}

static bool draw_queue(Device *device, Lean *lean, const Queue *queue, const Runs *runs,
                       rast_error *error) {
    const Gl *gl = &device->gl;
    const rast_target *target = queue->target;
    bool ok = surface_begin(device, queue, error);
    if (ok) {
        gl->BindTexture(GL_TEXTURE_2D, ((Surface *)target->prepared)->drawn.planes[OUTPUT_COLOR]);
        reorder_channels(gl, lean, target->width, target->height);
    }
    for (size_t i = 0; ok && i < runs->count; i++) {
        const Draw draw = run_as_draw(queue, &runs->items[i]);
        pipeline_set_fixed(device, draw.state, target);
        ok = mesh_bind(gl, draw.vertices, error) &&
             (is_stroke(draw.state) ? draw_strokes(gl, lean, &draw, target, error)
                                    : draw_quads(device, lean, &draw, target, error));
    }
    gl->Finish();
    return ok;
}

static bool render(Peer *peer, const Queue *queue, const Runs *runs, rast_error *error) {
    Device *device = (Device *)peer->load->ctx->backend;
    if (!headless_enter(device->headless, error)) {
        return false;
    }
    peer->own = peer->own ? peer->own : need_made(calloc(1, sizeof(Lean)), NULL);
    guest_set_baseline(&device->gl);
    const double start = now_ms();
    bool ok = draw_queue(device, peer->own, queue, runs, error);
    peer->ms += now_ms() - start;
    ok = ok && (!queue->publish || surface_publish(device, queue->target, error));
    headless_leave(device->headless);
    return ok;
}

static void release(Peer *peer) {
    const Device *device = (Device *)peer->load->ctx->backend;
    Lean *lean = peer->own;
    if (headless_enter(device->headless, NULL)) {
        device->gl.DeleteProgram(lean->stroke_program);
        device->gl.DeleteProgram(lean->quad_program);
        headless_leave(device->headless);
    }
    free(lean->reordered.items);
    free(lean);
}

const PeerKind LEAN_GL_PEER = {.accepts = accepts, .render = render, .release = release};
