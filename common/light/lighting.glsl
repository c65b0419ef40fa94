// Lights a colour as the draw's lighting and surface say. For fragment shaders:
//
//     rast_light(color, v_position, v_normal, v_uv, v_offset)   as the built-in material
//     rast_light(color, v_position, v_normal, v_uv)             the same near the world's origin
//     rast_light(color, v_position, normal)                     with a normal of your own
//     rast_light(color, v_position)                             with none
//
// rast_row(n) is a row of four words in a table that is made for the draw's layer:
//
//     0   the ambient colour
//     1   the grid's origin, and its cells to a unit
//     2   its size in cells
//     3   three rows' numbers: where the list of lamps that are everywhere starts, where the cells
//         start, and the table's end
//
//     a lamp    its place and 1, or the way to it and 0;  its colour and 1 / range;
//               its cone, as a line in the cosine;  its falloff, radius and shadows' length
//     a cell    where its list starts and ends
//     a list    for each lamp: its first row, the row of the list's next lamp, whether it has a cone
//               or a falloff other than 2, and a count;  then that many edges that may shadow it
#pragma once
#ifdef RASTRUM_FRAGMENT // text that both stages share may include this file

uniform vec4 rast_surface[3];
uniform sampler2D rast_normal_map;

#define RAST_EYE rast_surface[0]
#define RAST_EMISSIVE rast_surface[1].rgb
#define RAST_HIGHLIGHT rast_surface[1].a
#define RAST_SHININESS rast_surface[2].x
#define RAST_FRONT_SIDE rast_surface[2].y // -1 if the normals lie on the back faces' side
#define RAST_GREEN_WAY rast_surface[2].z  // along v

// The built-in materials define this, so that each holds only the code that it needs.
#ifndef RAST_FEATURES
#define RAST_FEATURES int(rast_surface[2].w)
#endif
#define RAST_IS_LIT ((RAST_FEATURES & 1) != 0)
#define RAST_IS_3D ((RAST_FEATURES & 2) != 0)
#define RAST_HAS_NORMALS ((RAST_FEATURES & 4) != 0)
#define RAST_HAS_FACES ((RAST_FEATURES & 8) != 0)
#define RAST_HAS_NORMAL_MAP ((RAST_FEATURES & 16) != 0)
#define RAST_HAS_HIGHLIGHT ((RAST_FEATURES & 32) != 0)
#define RAST_IS_PREMULTIPLIED ((RAST_FEATURES & 64) != 0)

#define RAST_TINY 1e-30

struct RastPoint {
    vec3 position, normal, to_eye;
    bool has_normal;
};

vec4 rast_floats(int row) {
    return intBitsToFloat(rast_row(row));
}

vec3 rast_unit(vec3 v) {
    return v * (1.0 / max(length(v), RAST_TINY));
}

// Brings the two to about 1, so that their products neither vanish nor overflow in any units.
void rast_rescale(inout vec3 a, inout vec3 b) {
    vec3 size = abs(a) + abs(b);
    float scale = 1.0 / (size.x + size.y + size.z + RAST_TINY);
    a *= scale;
    b *= scale;
}

// In these two, `a` and `b` are an edge's ends, from the lit point. The edge counts if the point
// lies on its outer side. Neighbouring edges give their common end the same place, so no light
// leaks between them.

// Whether the edge crosses the ray that is `reach` times as long as `across`, and square to it.
bool rast_blocks(vec2 a, vec2 b, vec2 across, float reach) {
    float outside = a.x * b.y - a.y * b.x, from = dot(a, across), to = dot(b, across);
    return 0.0 < min(outside, to) && from <= 0.0 && outside < (to - from) * reach;
}

// The share that the edge hides of a source that lies `reach` along `axis`. At the source's two
// ends, the measure along `across` equals that along `axis`.
float rast_hides(vec2 a, vec2 b, vec2 axis, vec2 across, float reach) {
    vec2 depth = vec2(dot(a, axis), dot(b, axis)), aside = vec2(dot(a, across), dot(b, across));
    float deepest = max(depth.x, depth.y);
    bool counts = 0.0 < min(a.x * b.y - a.y * b.x, deepest);
    if (deepest > reach) { // an end that lies beyond the source slides back along the edge
        vec2 cut = min(depth, reach);
        aside += (aside.yx - aside) * ((depth - cut) / max(abs(depth.x - depth.y), RAST_TINY));
        counts = counts && min(depth.x, depth.y) < reach;
        depth = cut;
    }
    vec2 place = clamp(aside / depth, -1.0, 1.0);
    float from = depth.x > 0.0 ? place.x : -1.0;
    float to = depth.y > 0.0 ? place.y : 1.0;
    return counts ? 0.5 * (to - from) : 0.0;
}

// How much of a lamp gets past the edges from `row` up to `end`.
float rast_visible(vec2 position, vec2 way, float away, int lamp, int row, int end) {
    vec4 source = rast_floats(lamp + 3);
    vec2 across = vec2(-way.y, way.x);
    float visible;
    if (source.y > 0.0) {
        vec2 axis = way / away;
        float reach = source.z * away, hidden = 0.0;
        across /= source.y;
        do {
            vec4 ends = rast_floats(row++) - position.xyxy;
            hidden += rast_hides(ends.xy, ends.zw, axis, across, reach);
        } while (row < end && hidden < 1.0);
        visible = smoothstep(0.0, 1.0, 1.0 - hidden);
    } else {
        bool blocked;
        do {
            vec4 ends = rast_floats(row++) - position.xyxy;
            blocked = rast_blocks(ends.xy, ends.zw, across, source.z);
        } while (row < end && !blocked);
        visible = float(!blocked);
    }
    return visible;
}

// Returns the row of the list's next lamp.
int rast_add_lamp(RastPoint point, int row, bool has_edges, inout vec3 diffuse, inout vec3 gloss) {
    ivec4 entry = rast_row(row);
    vec4 place = rast_floats(entry.x), color = rast_floats(entry.x + 1);
    vec3 way = place.xyz - point.position * place.w;
    way.z = RAST_IS_3D ? way.z : place.z;
    float away = max(RAST_IS_3D ? length(way) : length(way.xy), RAST_TINY);
    float left = max(1.0 - away * color.w, 0.0);
    float strength = left * left;
    if (entry.z != 0) {
        vec4 cone = rast_floats(entry.x + 2);
        float along = RAST_IS_3D ? dot(way, cone.xyz) : dot(way.xy, cone.xy);
        strength = left > 0.0 ? pow(left, rast_floats(entry.x + 3).x) : 0.0;
        strength *= smoothstep(0.0, 1.0, along / away + cone.w);
    }
    if (has_edges && entry.w != 0 && strength > 0.0) {
        strength *= rast_visible(point.position.xy, way.xy, away, entry.x, row + 1, entry.y);
    }
    if (point.has_normal) {
        vec3 to_light = RAST_IS_3D ? way * (1.0 / away) : rast_unit(way);
        strength *= max(dot(point.normal, to_light), 0.0);
        if (RAST_HAS_HIGHLIGHT) {
            vec3 halfway = to_light + point.to_eye;
            float facing = dot(point.normal, halfway) / max(length(halfway), RAST_TINY);
            gloss += color.rgb * (strength * pow(clamp(facing, RAST_TINY, 1.0), RAST_SHININESS));
        }
    }
    diffuse += color.rgb * strength;
    return entry.y;
}

int rast_cell_at(vec3 position) {
    vec4 grid = rast_floats(1);
    vec3 size = rast_floats(2).xyz;
    vec3 cell = clamp(floor((position - grid.xyz) * grid.w), vec3(0.0), size - 1.0);
    return int((RAST_IS_3D ? cell.z * size.y + cell.y : cell.y) * size.x + cell.x);
}

vec3 rast_to_eye(vec3 position) {
    return RAST_IS_3D ? rast_unit(RAST_EYE.xyz - position * RAST_EYE.w) : vec3(0.0, 0.0, 1.0);
}

vec4 rast_shade(vec4 color, vec3 position, vec3 normal, bool has_normal) {
    if (RAST_IS_LIT) {
        RastPoint point = RastPoint(position, normal, rast_to_eye(position), has_normal);
        vec3 diffuse = rast_floats(0).rgb, gloss = vec3(0.0);
        ivec4 parts = rast_row(3);
        if (parts.x < parts.y) {
            int row = parts.x;
            do {
                row = rast_add_lamp(point, row, false, diffuse, gloss);
            } while (row < parts.y);
        }
        if (parts.y < parts.z) {
            ivec4 list = rast_row(parts.y + rast_cell_at(position));
            if (list.x < list.y) {
                do {
                    list.x = rast_add_lamp(point, list.x, !RAST_IS_3D, diffuse, gloss);
                } while (list.x < list.y);
            }
        }
        vec3 added = RAST_HAS_HIGHLIGHT ? gloss * RAST_HIGHLIGHT + RAST_EMISSIVE : RAST_EMISSIVE;
        color.rgb = color.rgb * diffuse + (RAST_IS_PREMULTIPLIED ? added * color.a : added);
    }
    return color;
}

// Of length 1, on the side that is seen.
vec3 rast_surface_normal(vec3 position, vec3 offset, vec3 normal) {
    vec3 result = rast_to_eye(position);
    if (RAST_HAS_NORMALS) {
        float side = gl_FrontFacing ? RAST_FRONT_SIDE : -RAST_FRONT_SIDE;
        result = normal * (side / max(length(normal), RAST_TINY));
    } else if (RAST_HAS_FACES) {
        vec3 across = dFdx(offset), up = dFdy(offset);
        rast_rescale(across, up);
        vec3 face = rast_unit(cross(across, up));
        result = dot(face, result) < 0.0 ? -face : face;
    }
    return result;
}

// The ways that u and v run in the world come from how they change between pixels, so they follow
// whatever has flipped or turned the draw or its UVs.
vec3 rast_mapped_normal(vec3 offset, vec3 normal, vec2 uv) {
    vec3 slope = texture(rast_normal_map, uv).xyz * (255.0 / 127.0) - 128.0 / 127.0;
    offset.z = RAST_IS_3D ? offset.z : 0.0;
    vec3 across = dFdx(offset), up = dFdy(offset);
    rast_rescale(across, up);
    vec2 uv_across = dFdx(uv), uv_up = dFdy(uv);
    vec3 along_u = across * uv_up.y - up * uv_across.y;
    vec3 along_v = up * uv_across.x - across * uv_up.x;
    if (RAST_IS_3D) {
        along_u -= normal * dot(normal, along_u);
        along_v -= normal * dot(normal, along_v);
    }
    float way = uv_across.x * uv_up.y < uv_across.y * uv_up.x ? -1.0 : 1.0;
    vec3 tilt = rast_unit(along_u) * slope.x + rast_unit(along_v) * (slope.y * RAST_GREEN_WAY);
    return rast_unit(tilt * way + normal * slope.z);
}

vec4 rast_light(vec4 color, vec3 position) {
    return rast_shade(color, position, vec3(0.0), false);
}

vec4 rast_light(vec4 color, vec3 position, vec3 normal) {
    return rast_shade(color, position, rast_unit(normal), true);
}

// `offset` is the position from some point nearby, which keeps its derivatives precise.
vec4 rast_light(vec4 color, vec3 position, vec3 normal, vec2 uv, vec3 offset) {
    normal = rast_surface_normal(position, offset, normal);
    if (RAST_HAS_NORMAL_MAP) {
        normal = rast_mapped_normal(offset, normal, uv);
    }
    return rast_shade(color, position, normal, RAST_IS_3D || RAST_HAS_NORMAL_MAP);
}

vec4 rast_light(vec4 color, vec3 position, vec3 normal, vec2 uv) {
    return rast_light(color, position, normal, uv, position);
}

#endif
