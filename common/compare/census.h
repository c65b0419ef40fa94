// Which entities two pictures show, and which in one are which in the other.
#ifndef COMMON_COMPARE_CENSUS_H
#define COMMON_COMPARE_CENSUS_H

#include "common/compare/difference.h"

enum { BEFORE, AFTER }; // the expected picture and the actual one

// An entity as one picture shows it.
typedef struct Sighting {
    int32_t id;
    const char *name; // or NULL
    size_t pixels;    // 0 if it is not in this picture
    PixelBounds bounds;
} Sighting;

typedef struct Entity {
    Sighting seen[2]; // BEFORE and AFTER
} Entity;

// The first entity stands for the pixels that have no ID.
enum { NO_ENTITY = 0 };

typedef struct Census {
    LIST(Entity) entities;
    uint32_t *owners[2]; // for each pixel of each picture, an index into `entities`
} Census;

// The pictures have IDs and the same size. Two sightings are one entity if they have the same name,
// or else the same pixels, or else the same ID.
bool census_take(Census *census, const Picture *expected, const Picture *actual,
                 const Difference *difference);
void census_free(Census *census);

#endif
