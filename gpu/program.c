#include "gpu/program.h"

#include "common/base/basics.h"
#include "common/base/error.h"

#include <stdio.h>
#include <stdlib.h>

// What the vertex and fragment shaders pass, and how the stroke shader passes it on from between
// two ends. A material defines these macros its own way.
static const char BUILT_IN_PRELUDE[] =
    "#define VARYINGS Varyings { vec2 uv; vec4 color; flat int id; flat int slot; }\n"
    "#define PASS_ON(i, j, t, corner) v.uv = mix(ends[i].uv, ends[j].uv, t); "
    "v.color = mix(ends[i].color, ends[j].color, t); "
    "v.id = ends[STROKE - 1].id; v.slot = ends[STROKE - 1].slot;\n"
    "#define RADIUS u_stroke.x\n";

static const char VERTEX_SHADER[] =
    "layout(location = 0) in vec4 a_position;\n"
    "layout(location = 1) in vec2 a_uv;\n"
    "layout(location = 2) in vec4 a_color;\n"
    "layout(location = 4) in int a_id;\n"
    "layout(location = 5) in int a_slot;\n"
    "layout(location = 6) in float a_tiling;\n"
    "uniform mat4 u_view_projection, u_model;\n"
    "uniform vec4 u_tint, u_uv_transform;\n"
    "uniform int u_id;\n"
    "out VARYINGS v;\n"
    "invariant gl_Position;\n"
    "void main() {\n"
    "    vec2 uv = HAS(1) ? a_uv : vec2(0.0);\n"
    "    vec4 color = HAS(2) ? a_color : vec4(1.0);\n"
    "    if (HAS(6)) uv *= a_tiling;\n"
    "    gl_Position = u_view_projection * (PLACED ? a_position : u_model * a_position);\n"
    "    v.uv = PLACED ? uv : uv * u_uv_transform.xy + u_uv_transform.zw;\n"
    "    v.color = PLACED ? color : color * u_tint;\n"
    "    v.id = HAS(4) ? a_id : u_id;\n"
    "    v.slot = HAS(5) ? a_slot : 0;\n"
    "}\n";
_Static_assert(ATTRIBUTE_UV == 1 && ATTRIBUTE_COLOR == 2 && ATTRIBUTE_ID == 4 &&
                   ATTRIBUTE_SLOT == 5 && ATTRIBUTE_TILING == 6,
               "the vertex shader spells these out");

// Makes points and lines into quads, and a wireframe's triangles into lines or quads. u_stroke
// holds half the width; 1 for a true rectangle, as under multisampling, or 0 to widen along the
// minor axis; and the sign of the triangles that a wireframe culls, or 0.
//
// A line is cut at the near plane first, since its quad would turn inside out behind the eye.
static const char STROKE_SHADER[] =
    "#if STROKE == 1\n"
    "layout(points) in;\n"
    "#elif STROKE == 2\n"
    "layout(lines) in;\n"
    "#else\n"
    "layout(triangles) in;\n"
    "#endif\n"
    "#if QUADS\n"
    "layout(triangle_strip, max_vertices = 12) out;\n"
    "#else\n"
    "layout(line_strip, max_vertices = 6) out;\n"
    "#endif\n"
    "in VARYINGS ends[];\n"
    "out VARYINGS v;\n"
    "uniform vec3 u_stroke;\n"
    "uniform vec2 u_viewport;\n"
    "struct End { vec4 position; int i, j; float t; };\n"
    "End end(int i, int j, float t) {\n"
    "    return End(mix(gl_in[i].gl_Position, gl_in[j].gl_Position, t), i, j, t);\n"
    "}\n"
    "void corner(End at, vec2 offset) {\n"
    "    gl_Position = at.position;\n"
    "    gl_Position.xy += offset * RADIUS / u_viewport * at.position.w;\n"
    "    PASS_ON(at.i, at.j, at.t, offset)\n"
    "    EmitVertex();\n"
    "}\n"
    "void quad(End a, End b, vec2 along, vec2 across) {\n"
    "    corner(a, -along - across);\n"
    "    corner(a, -along + across);\n"
    "    corner(b, along - across);\n"
    "    corner(b, along + across);\n"
    "    EndPrimitive();\n"
    "}\n"
    "void line(int i, int j) {\n"
    "    float from = gl_in[i].gl_Position.z + gl_in[i].gl_Position.w;\n"
    "    float to = gl_in[j].gl_Position.z + gl_in[j].gl_Position.w;\n"
    "    if (from < 0.0 && to < 0.0) return;\n"
    "    End a = end(i, j, from < 0.0 ? from / (from - to) : 0.0);\n"
    "    End b = end(j, i, to < 0.0 ? to / (to - from) : 0.0);\n"
    "#if QUADS\n"
    "    vec2 d = (b.position.xy / b.position.w - a.position.xy / a.position.w) * u_viewport;\n"
    "    if (d == vec2(0.0)) return;\n"
    "    vec2 minor = abs(d.x) >= abs(d.y) ? vec2(0.0, 1.0) : vec2(1.0, 0.0);\n"
    "    quad(a, b, vec2(0.0), u_stroke.y > 0.0 ? normalize(vec2(-d.y, d.x)) : minor);\n"
    "#else\n"
    "    corner(a, vec2(0.0));\n"
    "    corner(b, vec2(0.0));\n"
    "    EndPrimitive();\n"
    "#endif\n"
    "}\n"
    "void main() {\n"
    "#if STROKE == 1\n"
    "    quad(end(0, 0, 0.0), end(0, 0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0));\n"
    "#elif STROKE == 2\n"
    "    line(0, 1);\n"
    "#else\n"
    "    mat3 m = mat3(gl_in[0].gl_Position.xyw, gl_in[1].gl_Position.xyw,\n"
    "                  gl_in[2].gl_Position.xyw);\n"
    "    if (determinant(m) * u_stroke.z > 0.0) return;\n"
    "    line(0, 1);\n"
    "    line(1, 2);\n"
    "    line(2, 0);\n"
    "#endif\n"
    "}\n";

// Goes before every fragment shader.
static const char FINISH_SHADER[] =
    "in VARYINGS v;\n"
    "uniform float u_cutoff;\n"
    "uniform vec4 u_scissor;\n"
    "layout(location = 0) out vec4 o_color;\n"
    "#if IDS\n"
    "layout(location = 1) out int o_id;\n"
    "#endif\n"
    "#if WRITTEN\n"
    "layout(location = 2) out int o_written;\n"
    "#endif\n"
    "void finish(vec4 color, int id) {\n"
    "    if (SCISSOR && lessThan(gl_FragCoord.xyxy, u_scissor) != bvec4(0, 0, 1, 1)) discard;\n"
    "    if (CUTOFF != 0 || FINISH == 2) color = clamp(color, 0.0, 1.0);\n"
    "    if (CUTOFF == 1 && color.a < u_cutoff) discard;\n"
    "    if (CUTOFF == 2 && all(lessThan(color, vec4(u_cutoff)))) discard;\n"
    "    if (FINISH == 1) color.a = 1.0;\n"
    "    if (FINISH == 2) color.rgb *= color.a;\n"
    "    o_color = color;\n"
    "#if IDS\n"
    "    o_id = id;\n"
    "#endif\n"
    "#if WRITTEN\n"
    "    o_written = 1;\n"
    "#endif\n"
    "}\n";

// GLSL 3.30 indexes samplers by constants only, and has no derivatives inside a branch.
static const char FRAGMENT_SHADER[] =
    "#if TEXTURES > 0\n"
    "uniform sampler2D u_textures[TEXTURES];\n"
    "#endif\n"
    "#define SLOT(i) if (slot == i) texel = textureGrad(u_textures[i], v.uv, dx, dy);\n"
    "vec4 fetch() {\n"
    "    vec4 texel = vec4(1.0);\n"
    "#if TEXTURES == 1\n"
    "    texel = texture(u_textures[0], v.uv);\n"
    "#elif TEXTURES > 1\n"
    "    vec2 dx = dFdx(v.uv), dy = dFdy(v.uv);\n"
    "    int slot = clamp(v.slot, 0, TEXTURES - 1);\n"
    "    EACH_SLOT\n"
    "#endif\n"
    "    return texel;\n"
    "}\n"
    "void main() {\n"
    "    vec4 color = fetch();\n"
    "    if (COLORED) color *= v.color;\n"
    "    if (COLORED && PREMULTIPLIED) color.rgb *= clamp(v.color.a, 0.0, 1.0);\n"
    "    finish(color, v.id);\n"
    "}\n";
_Static_assert(CUTOFF_ALPHA == 1 && CUTOFF_ALL == 2 && FINISH_OPAQUE == 1 &&
                   FINISH_PREMULTIPLY == 2,
               "the fragment shader spells these out");

static const char *const UNIFORM_NAMES[UNIFORM_COUNT] = {
    [UNIFORM_VIEW_PROJECTION] = "u_view_projection",
    [UNIFORM_MODEL] = "u_model",
    [UNIFORM_TINT] = "u_tint",
    [UNIFORM_UV_TRANSFORM] = "u_uv_transform",
    [UNIFORM_ID] = "u_id",
    [UNIFORM_CUTOFF] = "u_cutoff",
    [UNIFORM_STROKE] = "u_stroke",
    [UNIFORM_VIEWPORT] = "u_viewport",
    [UNIFORM_SCISSOR] = "u_scissor",
};

// The log's lines become one, as every other message of the back end is.
static bool refuse(const char *what, char *log, rast_error *error) {
    for (char *end = log; (end = strchr(end, '\n'));) {
        *end = end[1] ? ' ' : '\0';
    }
    return fail_as(error, RAST_ERROR_UNSUPPORTED, "the OpenGL driver refused a %s: %s", what, log);
}

static bool attach_stage(const Gl *gl, GLuint program, GLenum stage, const ProgramText *all,
                         const char *text, rast_error *error) {
    char version[32];
    snprintf(version, sizeof version, "#version %d core\n", max_i32(all->version, 330));
    const char *const parts[] = {version, all->prelude,
                                 all->finishes && stage == GL_FRAGMENT_SHADER ? FINISH_SHADER : "",
                                 text};
    const GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, COUNT_OF(parts), parts, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    GLint compiled = GL_FALSE;
    char log[512] = "";
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->DeleteShader(shader);
    return compiled || refuse("shader", log, error);
}

static bool link_stages(const Gl *gl, GLuint program, rast_error *error) {
    gl->LinkProgram(program);
    GLint linked = GL_FALSE;
    char log[512] = "";
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || refuse("program", log, error);
}

GLuint program_link(const Gl *gl, const ProgramText *text, rast_error *error) {
    const GLuint program = gl->CreateProgram();
    if (attach_stage(gl, program, GL_VERTEX_SHADER, text, text->vertex, error) &&
        (!text->geometry ||
         attach_stage(gl, program, GL_GEOMETRY_SHADER, text, text->geometry, error)) &&
        attach_stage(gl, program, GL_FRAGMENT_SHADER, text, text->fragment, error) &&
        link_stages(gl, program, error)) {
        gl->UseProgram(program);
        return program;
    }
    gl->DeleteProgram(program);
    return 0;
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void write_prelude(char *text, size_t size, const ProgramKey *key) {
    size_t used = (size_t)snprintf(
        text, size,
        "#define HAS(attribute) ((%d >> attribute & 1) != 0)\n#define TEXTURES %d\n"
        "#define CUTOFF %d\n#define FINISH %d\n#define STROKE %d\n#define QUADS %d\n"
        "#define IDS %d\n#define WRITTEN %d\n#define PLACED %s\n#define COLORED %s\n"
        "#define PREMULTIPLIED %s\n#define SCISSOR %s\n#define FACELESS %s\n#define EACH_SLOT",
        key->arrays, key->textures, key->cutoff, key->finish, key->stroke, key->quads, key->ids,
        key->written, truth(key->placed), truth(key->colored), truth(key->premultiplied),
        truth(key->scissor), truth(key->faceless));
    for (int slot = 0; slot < key->textures; slot++) {
        used += (size_t)snprintf(text + used, size - used, " SLOT(%d)", slot);
    }
    snprintf(text + used, size - used, "\n");
}

// A material may use what came after GLSL 3.30. Returns the driver's version if later, or else 0.
static int32_t later_version(const Gl *gl) {
    GLint major = 0, minor = 0;
    gl->GetIntegerv(GL_MAJOR_VERSION, &major);
    gl->GetIntegerv(GL_MINOR_VERSION, &minor);
    return major > 3 ? 100 * major + 10 * minor : 0;
}

bool program_build(const Gl *gl, Program *program, const ProgramText *own, rast_error *error) {
    char prelude[2048];
    const size_t used = (size_t)snprintf(prelude, sizeof prelude, "%s", own->prelude);
    write_prelude(prelude + used, sizeof prelude - used, &program->key);
    ProgramText text = {prelude, own->vertex, program->key.stroke ? STROKE_SHADER : NULL,
                        own->fragment, .finishes = true};
    program->name = program_link(gl, &text, later_version(gl) ? NULL : error);
    if (!program->name && later_version(gl)) {
        text.version = later_version(gl);
        program->name = program_link(gl, &text, error);
    }
    if (!program->name) {
        return false;
    }
    for (size_t i = 0; i < UNIFORM_COUNT; i++) {
        program->uniforms[i] = gl->GetUniformLocation(program->name, UNIFORM_NAMES[i]);
    }
    GLint units[MATERIAL_UNITS];
    for (GLint i = 0; i < MATERIAL_UNITS; i++) {
        units[i] = i;
    }
    gl->Uniform1iv(gl->GetUniformLocation(program->name, "u_textures"), program->key.textures,
                   units);
    return true;
}

const Program *program_for(Device *device, const ProgramKey *key, rast_error *error) {
    for (size_t i = 0; i < device->programs.count; i++) {
        if (same_bytes(&device->programs.items[i]->key, key, sizeof *key)) {
            return device->programs.items[i];
        }
    }
    Program *program = list_reserve(&device->programs, 1) ? malloc(sizeof *program) : NULL;
    if (!program) {
        (void)fail_memory(error);
        return NULL;
    }
    program->key = *key;
    const ProgramText text = {BUILT_IN_PRELUDE, VERTEX_SHADER, .fragment = FRAGMENT_SHADER};
    if (!program_build(&device->gl, program, &text, error)) {
        free(program);
        return NULL;
    }
    device->programs.items[device->programs.count++] = program;
    return program;
}

void programs_free(Device *device, bool context_alive) {
    for (size_t i = 0; i < device->programs.count; i++) {
        if (context_alive) {
            device->gl.DeleteProgram(device->programs.items[i]->name);
        }
        free(device->programs.items[i]);
    }
    free(device->programs.items);
}
