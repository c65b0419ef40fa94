#include "cli/view/screen.h"

#include "common/base/basics.h"

#include <stb/stb_easy_font.h>
#include <stdlib.h>

enum { SURROUND = 0x202020, OUTLINE = 0xff9000, INK = 0xffffff, CHEQUER = 8 };
enum { LINE_HEIGHT = 12, PADDING = 3, MAX_LABEL = 256, MAX_QUADS_A_LETTER = 16 };

typedef struct FontVertex {
    float x, y, z;
    uint8_t color[4];
} FontVertex;

static uint32_t over_chequers(const uint8_t *rgba, int32_t x, int32_t y) {
    const uint32_t behind = ((x / CHEQUER + y / CHEQUER) % 2 ? 0x50 : 0x60) * (255U - rgba[3]);
    uint32_t color = 0;
    for (size_t i = 0; i < 3; i++) {
        color = color << 8 | (rgba[i] * (uint32_t)rgba[3] + behind + 127) / 255;
    }
    return color;
}

static int32_t id_at(const Show *show, int32_t column, int32_t row) {
    return column < 0 || row < 0
               ? RAST_NO_ID
               : show->ids[(size_t)row * (size_t)show->picture.width + (size_t)column];
}

// The outline is the entity's own outermost pixels on the screen, so it is thin at any zoom.
static void paint_row(Screen *screen, const Show *show, const Layout *layout, int32_t y,
                      int32_t outlined) {
    const int32_t above = layout_row(layout, y - 0.5), row = layout_row(layout, y + 0.5),
                  below = layout_row(layout, y + 1.5);
    const int32_t *columns = screen->columns.items + 1;
    uint32_t *pixels = screen->pixels.items + (size_t)y * (size_t)screen->size.width;
    for (int32_t x = 0; x < screen->size.width; x++) {
        const int32_t column = columns[x];
        if (row < 0 || column < 0) {
            pixels[x] = SURROUND;
        } else if (outlined != RAST_NO_ID && id_at(show, column, row) == outlined &&
                   (id_at(show, columns[x - 1], row) != outlined ||
                    id_at(show, columns[x + 1], row) != outlined ||
                    id_at(show, column, above) != outlined ||
                    id_at(show, column, below) != outlined)) {
            pixels[x] = OUTLINE;
        } else {
            const size_t at = (size_t)row * (size_t)show->picture.width + (size_t)column;
            pixels[x] = over_chequers(show->picture.pixels + 4 * at, x, y);
        }
    }
}

bool screen_paint(Screen *screen, Size size, const Show *show, const Layout *layout,
                  int32_t outlined) {
    if (!list_reserve(&screen->pixels, (size_t)size.width * (size_t)size.height) ||
        !list_reserve(&screen->columns, (size_t)size.width + 2)) {
        return false;
    }
    screen->size = size;
    for (int32_t x = -1; x <= size.width; x++) {
        screen->columns.items[x + 1] = layout_column(layout, x + 0.5);
    }
    for (int32_t y = 0; y < size.height; y++) {
        paint_row(screen, show, layout, y, outlined);
    }
    return true;
}

static void fill(Screen *screen, rast_rect rect, uint32_t color) {
    for (int32_t y = max_i32(rect.y, 0); y < min_i32(rect.y + rect.height, screen->size.height);
         y++) {
        for (int32_t x = max_i32(rect.x, 0); x < min_i32(rect.x + rect.width, screen->size.width);
             x++) {
            screen->pixels.items[(size_t)y * (size_t)screen->size.width + (size_t)x] = color;
        }
    }
}

// Breaks lines at `width`, and puts one ? for each character that the font lacks.
static void fit_text(char fitted[MAX_LABEL], const char *text, int32_t width) {
    char *line = fitted, *end = fitted;
    for (; *text && end < fitted + MAX_LABEL - 2; text++) {
        if (((uint8_t)*text & 0xc0) == 0x80) {
            continue;
        }
        *end = '\0';
        if (stb_easy_font_width(line) + LINE_HEIGHT > width) {
            *end++ = '\n';
            line = end;
        }
        *end++ = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
    }
    *end = '\0';
}

void screen_label(Screen *screen, Spot spot, const char *text, uint32_t plate) {
    const int32_t scale = 1 + (screen->size.height + 300) / 700;
    char fitted[MAX_LABEL];
    fit_text(fitted, text, screen->size.width / scale);
    rast_rect box = {.width = (stb_easy_font_width(fitted) + 2 * PADDING) * scale,
                     .height = (stb_easy_font_height(fitted) + PADDING) * scale};
    box.x = max_i32(min_i32((int32_t)spot.x, screen->size.width - box.width), 0);
    box.y = max_i32(min_i32((int32_t)spot.y, screen->size.height - box.height), 0);
    fill(screen, box, plate);
    FontVertex quads[MAX_LABEL * MAX_QUADS_A_LETTER][4];
    const int count = stb_easy_font_print(PADDING, PADDING, fitted, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        const FontVertex from = quads[i][0], to = quads[i][2];
        fill(screen,
             (rast_rect){box.x + (int32_t)from.x * scale, box.y + (int32_t)from.y * scale,
                         (int32_t)(to.x - from.x) * scale, (int32_t)(to.y - from.y) * scale},
             INK);
    }
}

void screen_free(Screen *screen) {
    free(screen->pixels.items);
    free(screen->columns.items);
}
