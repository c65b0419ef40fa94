#include "common/light/lamp.h"

#include "common/base/basics.h"
#include "common/draw/srgb.h"

enum { DEFAULT_HEIGHT = 100 };

void light_color(const rast_light *light, bool linear, float rgb[3]) {
    const rast_color color = light->color.set ? light->color : rast_rgba(1, 1, 1, 1);
    const float given[3] = {color.r, color.g, color.b};
    for (size_t i = 0; i < 3; i++) {
        rgb[i] = (linear ? (float)srgb_decode(given[i]) : given[i]) *
                 (light->intensity.set ? light->intensity.value : 1);
    }
}

static Vector flattened(Vector vector, bool flat) {
    return (Vector){vector.x, vector.y, flat ? 0 : vector.z};
}

static void set_direction(const rast_light *light, bool flat, Lamp *lamp) {
    const Vector way = flattened(vector_widen(light->direction), flat);
    const double length = magnitude(way), rise = fabs((double)light->direction.z);
    const SinCos half = sin_cos_degrees(light->softness / 2);
    lamp->directional = true;
    lamp->place = length > 0 ? scaled(way, -1 / length) : way;
    lamp->height = length > 0 && rise > 0 ? lesser(rise / length, 1e9) : 1;
    lamp->shadows &= length > 0;
    lamp->radius = half.sin / half.cos;
    lamp->shadow_length = lamp->range;
    lamp->range = ENDLESS;
}

// A 2D spot that points straight at the picture shines all around.
static void set_cone(const rast_light *light, bool flat, Lamp *lamp) {
    const Vector way = flattened(vector_widen(light->direction), flat);
    const double angle = light->angle == 0 ? DEFAULT_CONE : light->angle;
    lamp->spot = dot(way, way) > 0;
    lamp->aim = lamp->spot ? unit(way) : way;
    lamp->half_cone = sin_cos_degrees(angle / 2);
    lamp->inner_cos =
        sin_cos_degrees((light->inner_angle.set ? light->inner_angle.value : 0.75 * angle) / 2).cos;
}

Lamp lamp_from_light(const rast_light *light, bool flat, bool linear) {
    Lamp lamp = {
        .place = flattened(vector_widen(light->position), flat),
        .height = light->position.z != 0 ? fabsf(light->position.z)
                  : light->range > 0     ? light->range / 4
                                         : DEFAULT_HEIGHT,
        .range = light->range > 0 ? light->range : ENDLESS,
        .falloff = light->falloff.set ? light->falloff.value : 2,
        .shadows = flat && light->shadows != RAST_OFF,
        .radius = light->softness / 2,
    };
    light_color(light, linear, lamp.color);
    if (light->type == RAST_LIGHT_DIRECTIONAL) {
        set_direction(light, flat, &lamp);
    } else if (light->type == RAST_LIGHT_SPOT) {
        set_cone(light, flat, &lamp);
    }
    return lamp;
}

// Takes the box as the ball around it.
static Share cone_reach(const Lamp *lamp, const Box *box) {
    const Vector offset = minus(box_centre(box), lamp->place);
    const double along = dot(offset, lamp->aim), aside = magnitude(cross(offset, lamp->aim));
    const double outside = aside * lamp->half_cone.cos - along * lamp->half_cone.sin;
    // The shader's cosine is a float, which blurs a narrow cone's edge by this much.
    const double radius = magnitude(box_half_size(box)) + 1e-3 * (fabs(along) + aside);
    return outside > radius ? SHARE_NONE : outside < -radius ? SHARE_ALL : SHARE_PART;
}

Share lamp_reach(const Lamp *lamp, const Box *box) {
    const double place[3] = {lamp->place.x, lamp->place.y, lamp->place.z};
    double nearest = 0, farthest = 0;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        const double below = box->low[i] - place[i], above = place[i] - box->high[i];
        const double gap = greater(below, above), far = lesser(below, above);
        nearest += gap * (gap + fabs(gap)) / 2; // its square if it is positive, with no branch
        farthest += far * far;
    }
    const double limit = lamp->range < ENDLESS ? lamp->range * lamp->range : INFINITY;
    const Share ball = (nearest < limit) + (farthest < limit);
    const Share cone = lamp->spot && ball != SHARE_NONE ? cone_reach(lamp, box) : SHARE_ALL;
    return cone < ball ? cone : ball;
}

// Half of the extent along `way` of an upright box.
static double extent_along(Vector half_size, double x, double y) {
    return half_size.x * fabs(x) + half_size.y * fabs(y);
}

// The sides of the beam touch the corners of the box and of the source that stand out.
static void set_sides(Beam *beam, double box_width) {
    const double growth = beam->source_width - box_width;
    const double side = growth > 0 ? -1 : 1;
    const double start = side * beam->box_depth, end = beam->length + side * beam->source_depth;
    if (end > start) {
        beam->widening = growth / (end - start);
        beam->width = box_width - beam->widening * start;
    } else {
        beam->width = greater(box_width, beam->source_width);
    }
}

Beam beam_to_lamp(const Lamp *lamp, const Box *box) {
    const double slack = 1e-9; // a box may be so large that rounding moves all else
    Beam beam = {.centre = box_centre(box), .half_size = scaled(box_half_size(box), 1 + slack)};
    const Vector way = lamp->directional ? lamp->place : minus(lamp->place, beam.centre);
    const double distance = magnitude(way);
    beam.axis = distance > 0 ? scaled(way, 1 / distance) : (Vector){1, 0, 0};
    beam.box_depth = extent_along(beam.half_size, beam.axis.x, beam.axis.y);
    const double box_width = extent_along(beam.half_size, beam.axis.y, beam.axis.x);
    if (lamp->directional) {
        beam.length = lamp->shadow_length;
        beam.source_depth = beam.box_depth;
        beam.source_width = box_width + beam.length * lamp->radius;
    } else {
        beam.length = distance;
        beam.source_depth = beam.source_width = lamp->radius + slack * distance;
    }
    set_sides(&beam, box_width);
    return beam;
}

// A point as the beam sees it.
typedef struct Sighting {
    double depth, aside;
    double width; // half of the beam's, at that depth
} Sighting;

static Sighting sight(const Beam *beam, rast_vec2 point) {
    const double x = point.x - beam->centre.x, y = point.y - beam->centre.y;
    const double depth = x * beam->axis.x + y * beam->axis.y;
    return (Sighting){depth, y * beam->axis.x - x * beam->axis.y,
                      beam->width + beam->widening * depth};
}

Share beam_stopped(const Beam *beam, const Edge *edge) {
    const Sighting a = sight(beam, edge->a), b = sight(beam, edge->b);
    const double start = lesser(-beam->box_depth, beam->length - beam->source_depth);
    const double end = greater(beam->box_depth, beam->length + beam->source_depth);
    if ((a.aside > a.width && b.aside > b.width) || (a.aside < -a.width && b.aside < -b.width) ||
        greater(a.depth, b.depth) < start || lesser(a.depth, b.depth) > end) {
        return SHARE_NONE;
    }
    // How far the box and the source lie on the edge's outer side, times its length.
    const double x = (double)edge->b.x - edge->a.x, y = (double)edge->b.y - edge->a.y;
    const double deeper = x * beam->axis.x + y * beam->axis.y;
    const double wider = y * beam->axis.x - x * beam->axis.y;
    const double box = a.depth * wider - a.aside * deeper, source = box - beam->length * wider;
    const double box_spread = extent_along(beam->half_size, y, x);
    const double source_spread =
        beam->source_depth * fabs(wider) + beam->source_width * fabs(deeper);
    if (box < -box_spread || source > source_spread) {
        return SHARE_NONE;
    }
    const bool spans = a.width > 0 && b.width > 0 && a.aside < -a.width && b.aside > b.width;
    return spans && box > box_spread && source < -source_spread ? SHARE_ALL : SHARE_PART;
}
