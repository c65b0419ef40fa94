// Stripes whose ridges are lit with a normal that the shader works out itself.
#include "rastrum/lighting.glsl"

varying vec3 v_position;
varying vec2 v_uv;

void main() {
    float wave = sin(v_uv.x * 50.0);
    vec4 color = vec4(mix(vec3(0.9, 0.5, 0.3), vec3(0.9), 0.5 + 0.5 * wave), 1.0);
    gl_FragColor = rast_light(color, v_position, vec3(0.6 * cos(v_uv.x * 50.0), 0.0, 1.0));
}
