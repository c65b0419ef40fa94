#version 300 es
uniform mat4 u_model, u_view_projection;
uniform float u_time;
in vec3 a_position, a_normal;
in vec2 a_uv;
out vec2 uv;
out float daylight;

void main() {
    vec3 swaying = a_position + vec3(0.12 * sin(4.0 * a_position.y + 3.0 * u_time), 0.0, 0.0);
    gl_Position = u_view_projection * u_model * vec4(swaying, 1.0);
    uv = a_uv;
    daylight = 0.6 + 0.4 * normalize(mat3(u_model) * a_normal).y;
}
