// What the water and the things in it share.
uniform sampler2D ripples;
uniform float u_time;
varying vec3 v_position;

// From 0 at the surface to 1 at the sea bed.
float depth() {
    return v_position.y / 360.0;
}

vec3 water() {
    vec3 shallow = mix(vec3(0.25, 0.78, 0.88), vec3(0.04, 0.44, 0.7), smoothstep(-0.2, 0.5, depth()));
    return mix(shallow, vec3(0.03, 0.22, 0.46), smoothstep(0.3, 1.0, depth()));
}

// Two copies of one pattern drift apart, and the first bends the second.
float ripple(vec2 place) {
    float broad = texture2D(ripples, place * 0.63 - vec2(0.02, 0.01) * u_time).r;
    float fine = texture2D(ripples, place + vec2(0.03, 0.02) * u_time + 0.012 * broad).r;
    return fine * (0.7 + broad) + 0.25 * broad;
}
