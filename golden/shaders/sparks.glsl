// Round points that take their size and heat from the mesh's own attributes.
#type vertex
uniform mat4 u_view_projection;
attribute vec2 a_position;
attribute float size;
attribute vec3 heat;
varying vec3 glow;

void main() {
    gl_Position = u_view_projection * vec4(a_position, 0.0, 1.0);
    gl_PointSize = size;
    glow = heat;
}

#type fragment
varying vec3 glow;

void main() {
    float inside = 1.0 - smoothstep(0.35, 0.5, distance(gl_PointCoord, vec2(0.5)));
    gl_FragColor = vec4(glow * (1.2 - gl_PointCoord.y), inside);
}
