in vec2 v_uv;
in vec3 v_position, v_normal;
in vec4 v_color;
struct Lamp { vec3 at; float power[2]; };
uniform Lamp lamps[2];
layout(std140) uniform Block { mat3 turn; ivec2 shift; } block;
const int COUNT = 2 + 1;
const vec2 TAPS[COUNT] = vec2[](vec2(0.0), vec2(1.0, 0.5), vec2(-1.0, 3.0));
layout(location = 0) out vec4 color;
layout(location = 1) out int id;
void main() {
    int k = int(gl_FragCoord.x) + block.shift.x;
    uint bits = uint(k) * 2654435761u >> 3u;
    Lamp lamp = Lamp(v_position, float[2](1.0, v_uv.y));
    lamp.power[k % 2] += lamps[k & 1].at.z;
    mat3 m = mat3(1.0) + block.turn + outerProduct(lamp.at, v_color.rgb);
    m[k % 3][1] = TAPS[k % TAPS.length()].y;
    vec4 v = vec4(inverse(m) * v_normal, determinant(m));
    v.zx = v.xy * mat2(v);
    v[k & 3]++;
    bvec2 b = lessThan(v.xy, v_uv);
    id = int(bits) + floatBitsToInt(v.x) + int(any(b) ^^ lamp == lamps[0]);
    color = clamp(v, 0.0, 1.0) + vec4(ivec4(v * 9.0) % 4) * 0.1;
}
