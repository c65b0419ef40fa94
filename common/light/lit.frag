// The built-in material, lit. SLOTS is how many textures it has room for, and may be 0.
// lighting.glsl is its prelude: an #include would look for a file of that name first.

in vec3 v_position, v_offset, v_normal;
in vec2 v_uv;
in vec4 v_color;
out vec4 lit;

#if SLOTS > 1
uniform sampler2D u_textures[SLOTS];
flat in int v_slot;
#define TEXEL texture(u_textures[clamp(v_slot, 0, SLOTS - 1)], v_uv)
#elif SLOTS == 1
uniform sampler2D u_texture;
#define TEXEL texture(u_texture, v_uv)
#else
#define TEXEL vec4(1.0)
#endif

void main() {
    vec4 color = v_color;
    if (RAST_IS_PREMULTIPLIED) {
        color.rgb *= color.a;
    }
    lit = rast_light(TEXEL * color, v_position, v_normal, v_uv, v_offset);
}
