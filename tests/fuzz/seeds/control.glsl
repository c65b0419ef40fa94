#version 330 core
in vec2 v_uv;
uniform int rounds = 5;
uniform float weights[3] = float[](0.25, 0.5, 2.0);
layout(location = 0) out vec4 color;
layout(location = 1) out int id;
float pick(float x, inout int calls, out vec2 rest) {
    calls++;
    rest = vec2(x, 1.0 - x);
    if (x > 0.5) return x * 0.5;
    return weights[calls % 3];
}
void main() {
    int calls = 0;
    int n = int(gl_FragCoord.x);
    vec2 rest = v_uv;
    float sum = 0.0;
    for (int i = 0; i < rounds; i++) {
        if (i == n) continue;
        sum += pick(v_uv.x + sum, calls, rest);
        if (sum > 2.0 && calls > 2) break;
    }
    switch (n & 3) {
    case 0: sum *= 0.5;
    case 1: sum -= rest.y; break;
    default: sum = n > 2 ? rest.x : dFdx(sum);
    }
    do { n >>= 1; } while (n > 1);
    if (sum < -1.0) discard;
    id = floatBitsToInt(sum) ^ calls / n;
    color = vec4(fract(sum), rest, 1.0);
}
