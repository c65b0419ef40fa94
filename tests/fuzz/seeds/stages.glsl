#type vertex
attribute vec3 a_position;
attribute vec2 a_uv;
in int a_id;
in float a_slot;
uniform mat4 u_view_projection, u_model;
uniform sampler2D u_texture;
out Data { vec2 uv; float extra[2]; } data;
flat out int entity;
smooth out float shade;
void main() {
    data.uv = a_uv;
    for (int i = 0; i < 2; i++) data.extra[i] = a_slot * float(i);
    entity = a_id + 1;
    shade = textureLod(u_texture, a_uv, 0.0).x;
    gl_PointSize = 2.0;
    gl_Position = u_view_projection * u_model * vec4(a_position, 1.0);
}
#type fragment
uniform sampler2D u_texture;
in Data { vec2 uv; float extra[2]; } data;
flat in int entity;
smooth in float shade;
layout(location = 0) out vec4 color;
layout(location = 1) out int id;
void main() {
    color = texture2D(u_texture, data.uv) * shade + data.extra[entity & 1];
    id = gl_FrontFacing ? entity : -entity;
}
