// Dear ImGui is C++. This hands its font and its draw lists to C, with no copy of the vertices.
#ifndef EXAMPLES_IMGUI_GLUE_H
#define EXAMPLES_IMGUI_GLUE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ImDrawVert.
typedef struct GuiVertex {
    float position[2], uv[2];
    uint8_t color[4];
} GuiVertex;

// One ImDrawCmd, with the list that it is in.
typedef struct GuiCommand {
    const GuiVertex *vertices;
    const uint16_t *indices;
    size_t vertex_count, index_count;
    size_t first_index, element_count;
    int32_t base_vertex;
    float clip[4]; // left, top, right and bottom
    const void *texture;
    const char *window;
} GuiCommand;

typedef void GuiVisitor(const GuiCommand *command, void *data);

// Returns the font's atlas, as RGBA.
const uint8_t *gui_start(int *atlas_width, int *atlas_height);

// Lays out the demo window and the style editor, and gives each draw command to `visit`.
void gui_frame(float width, float height, void *atlas_texture, GuiVisitor *visit, void *data);

void gui_stop(void);

#ifdef __cplusplus
}
#endif

#endif
