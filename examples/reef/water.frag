// Open water, with shafts of light and the underside of the waves.
#include "reef.glsl"

void main() {
    float slant = (v_position.x - 140.0) / (v_position.y + 320.0);
    float shafts = sin(slant * 19.0 + 0.4 * u_time) + sin(slant * 33.0 - 0.3 * u_time);
    float light = 0.13 * smoothstep(-0.4, 2.0, shafts) * (1.0 - smoothstep(0.0, 0.85, depth()));

    vec2 overhead = vec2(v_position.x - 320.0, 420.0) / max(150.0 - v_position.y, 20.0);
    light += 0.4 * ripple(overhead * 0.4) * (1.0 - smoothstep(0.0, 0.17, depth()));
    gl_FragColor = vec4(water() + vec3(0.8, 1.0, 0.9) * light, 1.0);
}
