// Errors, colours, IDs and matrices: the values that every other header uses.
//
// Calls take one descriptor struct, in which zero means the default. Where zero is also a real
// value (ID 0, transparent black), the field is a small struct with a `set` flag, made by one of
// the functions below.
#ifndef RASTRUM_TYPES_H
#define RASTRUM_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define RAST_API extern "C" __attribute__((visibility("default")))
#else
#define RAST_API __attribute__((visibility("default")))
#endif

#define RAST_VERSION "0.1.0"

enum {
    RAST_MAX_SIZE = 16384,       // pixels a side, for targets and textures
    RAST_MAX_VERTICES = 1 << 28, // in one mesh or draw
    RAST_MAX_INDICES = 1 << 30,  // in one mesh or draw
    RAST_MAX_THREADS = 256,
    RAST_MAX_SLOTS = 32,      // textures in one draw
    RAST_MAX_ATTRIBUTES = 16, // named ones, in one geometry
    RAST_MAX_NAME = 63,       // bytes in an attribute's name
    RAST_NO_ID = -1,
};

typedef struct rast_context rast_context;
typedef struct rast_target rast_target;
typedef struct rast_texture rast_texture;
typedef struct rast_mesh rast_mesh;
typedef struct rast_material rast_material;

typedef enum rast_status {
    RAST_OK,
    RAST_ERROR_INPUT,       // a wrong argument or file, or one past a limit
    RAST_ERROR_MEMORY,      // an allocation or a thread start failed
    RAST_ERROR_IO,          // a file could not be read or written
    RAST_ERROR_UNAVAILABLE, // an optional part, such as OpenGL, is not on this machine
    RAST_ERROR_UNSUPPORTED, // valid, but this back end or driver cannot draw it
} rast_status;

// Filled in by a call that fails, and left alone by one that succeeds. Always optional.
typedef struct rast_error {
    rast_status status;
    char message[1024];
} rast_error;

// A switch whose default depends on other fields.
typedef enum rast_switch { RAST_AUTO, RAST_ON, RAST_OFF } rast_switch;

typedef struct rast_vec2 {
    float x, y;
} rast_vec2;

typedef struct rast_vec3 {
    float x, y, z;
} rast_vec3;

// In pixels or texels, from the top left.
typedef struct rast_rect {
    int32_t x, y, width, height;
} rast_rect;

// Column by column, as in OpenGL: m[12], m[13] and m[14] are the translation.
typedef struct rast_mat4 {
    float m[16];
} rast_mat4;

// Straight alpha, from 0 to 1.
typedef struct rast_color {
    float r, g, b, a;
    bool set;
} rast_color;

typedef struct rast_entity {
    int32_t value;
    bool set;
} rast_entity;

typedef struct rast_number {
    float value;
    bool set;
} rast_number;

static inline rast_color rast_rgba(float r, float g, float b, float a) {
    const rast_color color = {r, g, b, a, true};
    return color;
}

static inline rast_entity rast_id(int32_t value) {
    const rast_entity entity = {value, true};
    return entity;
}

static inline rast_number rast_value(float value) {
    const rast_number number = {value, true};
    return number;
}

// An opaque colour from 0xRRGGBB.
RAST_API rast_color rast_rgb(uint32_t hex);

// An ID that depends on the name alone. It is 2^24 or more, clear of the small IDs that programs
// count up from zero.
RAST_API rast_entity rast_id_from_name(const char *name);

// Scales, then rotates about x, y and z in that order (in degrees), then moves. Unlike a matrix
// built with the C library's sine, it has the same bits on every machine.
RAST_API rast_mat4 rast_mat4_place(rast_vec3 position, rast_vec3 rotation, rast_vec3 scale);

// The transform that applies `inner` first, then `outer`.
RAST_API rast_mat4 rast_mat4_multiply(const rast_mat4 *outer, const rast_mat4 *inner);

#endif
