// A gradient along a direction, multiplied into the texture.
precision mediump float;

uniform sampler2D u_texture;
uniform vec2 direction;
uniform vec4 start_color;
uniform vec4 end_color;
varying vec2 v_uv;
varying vec4 v_color;

void main() {
    vec2 along = direction / (abs(direction.x) + abs(direction.y));
    float share = dot(v_uv - 0.5, along) + 0.5;
    gl_FragColor = texture2D(u_texture, v_uv) * v_color * mix(start_color, end_color, share);
}
