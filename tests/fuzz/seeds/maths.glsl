#define TWICE(f, x) f(f(x))
#define JOIN(a, b) a##b
#if defined(GL_ES) || (__VERSION__ > 100 && 7 / 2 == 3)
precision mediump float;
#elif 1
#undef JOIN
#else
#error never
#endif
#line 40
varying vec2 v_uv;
uniform float u_time;
uniform sampler2D u_texture, u_textures[32];
layout(location = 0) out vec4 color;
layout(location = 1) out int id;
void main() {
    vec2 p = v_uv * 3.0 - u_time; /* moves */
    float a = TWICE(sin, p.x) + pow(p.y, 2.5);
    float b = atan(p.y, p.x) * exp(p.x) / sqrt(p.y); // NaN on one side
    vec3 c = mix(vec3(a), normalize(vec3(p, b)), smoothstep(0.0, 1.0, a));
    vec4 t = texture(u_texture, p + c.xy) + textureLod(u_textures[int(a)], p, b);
    t += texelFetch(u_texture, ivec2(p), 0) * textureGrad(u_texture, p, c.xy, c.yz);
    t.xy += vec2(textureSize(u_texture, 1)) * mod(a, 0.5) + fwidth(p);
    id = int(min(a, b) * 1e6) + floatBitsToInt(max(c.z, t.x));
    color = t * 0.3 + vec4(c, 0.5);
}
