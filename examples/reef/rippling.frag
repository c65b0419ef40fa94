// Sunlight from the waves plays over a sprite.
#include "reef.glsl"

uniform sampler2D u_texture;
uniform float haze = 0.05;  // how much water lies in front of it
uniform float squash = 1.2; // flattens the pattern, for ground that is seen at a slant
varying vec2 v_uv;
varying vec4 v_color;

void main() {
    vec4 base = texture2D(u_texture, v_uv) * v_color;
    float sun = ripple(v_position.xy * vec2(1.0, squash) / 230.0);
    vec3 lit = base.rgb * (vec3(0.74, 0.82, 0.88) + 0.45 * sun) + vec3(0.16, 0.3, 0.3) * sun;
    gl_FragColor = vec4(mix(lit, water(), haze), base.a);
}
