#version 300 es
// Light ripples over the surface: a second texture, scrolled by time, is added to the first.
precision highp float;
uniform sampler2D u_texture, ripples;
uniform vec2 speed;
uniform float u_time;
in vec2 uv;
in float daylight;
out vec4 color;

void main() {
    vec4 base = texture(u_texture, uv);
    vec4 light = texture(ripples, uv * vec2(10.0, 5.0) + speed * u_time);
    color = vec4((base.rgb * 0.6 + light.a * vec3(0.1, 0.5, 0.6)) * daylight, base.a);
}
