// What a draw gives its shaders: vertex data, with the draw's own values applied.
#ifndef COMMON_DRAW_FEEDS_H
#define COMMON_DRAW_FEEDS_H

#include "common/draw/geometry.h"
#include "common/glsl/shader.h"

// Checks that the vertices have each custom attribute that the shader reads.
bool feeds_check(const Shader *shader, const Vertices *vertices, rast_error *error);

// Where each of a feed's components goes: vertex i's to at[i * stride]. NULL drops it.
typedef struct Column {
    Cell *at;
    size_t stride;
} Column;

// Here, `choice->first` is added to each pick.
void feed_fetch(const Feed *feed, const Draw *draw, const VertexChoice *choice,
                const Column columns[4]);

void draw_cells(const Draw *draw, Cell cells[DRAW_CELLS]);

#endif
