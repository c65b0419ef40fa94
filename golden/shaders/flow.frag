// Lanes that part ways: a loop with its own count for each pixel, an early return, a switch,
// discard, and derivatives after all of those.
in vec2 v_uv;
in vec4 v_color;
out vec4 color;
uniform int rounds;

int escape_time(vec2 c) {
    vec2 z = c;
    for (int i = 0; i < rounds; i++) {
        if (dot(z, z) > 4.0) return i;
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    }
    return -1;
}

void main() {
    float radius = length(v_uv - 0.5);
    if (radius > 0.5) discard;
    int time = escape_time(v_uv * 3.0 - vec2(2.1, 1.5));
    vec3 rgb = vec3(0.0);
    switch (time < 0 ? -1 : time % 3) {
    case 0: rgb.r = 0.9; // and on into the next
    case 1: rgb.g = 0.6; break;
    case 2: rgb = vec3(0.2, 0.3, 0.9); break;
    default: rgb = vec3(gl_FragCoord.y / 64.0);
    }
    float rim = smoothstep(0.0, 3.0 * fwidth(radius), 0.5 - radius);
    color = vec4(mix(vec3(1.0), rgb, rim), 1.0) * v_color;
}
