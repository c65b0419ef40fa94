// A sprite batcher's shader: each vertex names one of 32 textures, a tiling factor and an entity.
#type vertex
#version 450 core
layout(std140, binding = 0) uniform Camera { mat4 view_projection; };
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec4 a_color;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in float a_slot;
layout(location = 4) in float a_tiling;
layout(location = 5) in int a_id;

struct Sprite { vec4 color; vec2 uv; };
layout(location = 0) out Sprite sent;
layout(location = 2) out flat float slot;
layout(location = 3) out flat int entity;

void main() {
    sent = Sprite(a_color, a_uv * a_tiling);
    slot = a_slot;
    entity = a_id;
    gl_Position = view_projection * vec4(a_position, 1.0);
}

#type fragment
#version 450 core
layout(binding = 0) uniform sampler2D u_textures[32];

struct Sprite { vec4 color; vec2 uv; };
layout(location = 0) in Sprite sprite;
layout(location = 2) in flat float slot;
layout(location = 3) in flat int entity;
layout(location = 0) out vec4 color;
layout(location = 1) out int id;

void main() {
    color = sprite.color * texture(u_textures[int(slot)], sprite.uv);
    if (color.a == 0.0) discard;
    id = entity;
}
