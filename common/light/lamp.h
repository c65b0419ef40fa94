// A light with its defaults settled, and what can be said of its light over a whole box. The
// answers only decide what the shader may leave out, so they may err on the side of "part".
#ifndef COMMON_LIGHT_LAMP_H
#define COMMON_LIGHT_LAMP_H

#include "common/light/lighting.h"

// In 2D, all z are 0.
typedef struct Lamp {
    Vector place; // or for a directional light, the way to it: of length 1, or 0 if it is overhead
    double range; // ENDLESS if it does not fade
    bool spot, directional;
    bool shadows;  // false in 3D
    double height; // in 2D
    float color[3], falloff;

    // A spot's.
    Vector aim; // of length 1
    SinCos half_cone;
    double inner_cos;

    double radius;               // of the source; for a directional light, at a distance of 1
    double shadow_length;        // of a directional light
    size_t first_edge, edge_end; // see lamps_find_edges
} Lamp;

typedef enum Share { SHARE_NONE, SHARE_PART, SHARE_ALL } Share;

// Gives the light's colour times its intensity.
void light_color(const rast_light *light, bool linear, float rgb[3]);

// For any light but an ambient one.
Lamp lamp_from_light(const rast_light *light, bool flat, bool linear);

// How much of the box lies within the lamp's range and cone.
Share lamp_reach(const Lamp *lamp, const Box *box);

// Holds all rays from a box to a lamp. Its origin is the box's centre, and its axis points at the
// lamp's.
//
//              ___...---+
//     +-----+''         |
//     | box |  - - - -  | source  ->  axis
//     +-----+..___      |
//                 '''---+
typedef struct Beam {
    Vector centre, half_size; // of the box
    Vector axis;
    double length;                     // to the source's centre
    double box_depth;                  // half of its extent along the axis
    double source_depth, source_width; // halves too
    double width, widening;            // half of the beam's width is width + widening * depth
} Beam;

Beam beam_to_lamp(const Lamp *lamp, const Box *box);

// How many of the rays the edge stops. It stops those that start on its outer side.
Share beam_stopped(const Beam *beam, const Edge *edge);

#endif
