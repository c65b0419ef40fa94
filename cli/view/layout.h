// Where the picture lies in the window. Painting and picking both go through this one mapping, so
// the entity that is named is the one that is shown under the mouse.
#ifndef CLI_VIEW_LAYOUT_H
#define CLI_VIEW_LAYOUT_H

#include "cli/options.h"

#include <math.h>

// In the window's pixels, from its top left corner.
typedef struct Spot {
    double x, y;
} Spot;

typedef struct Layout {
    Size picture;
    Spot corner;
    double scale; // window pixels for each of the picture's
} Layout;

// A high-DPI window has more pixels than the points in which it reports the mouse.
static inline Spot spot_from_points(int32_t x, int32_t y, Size points, Size pixels) {
    return (Spot){floor((x + 0.5) * pixels.width / points.width) + 0.5,
                  floor((y + 0.5) * pixels.height / points.height) + 0.5};
}

// Fits the picture in the middle of the window, then magnifies it and moves it by `shift`.
static inline Layout layout_fit(Size picture, Size window, double zoom, Spot shift) {
    const double scale =
        zoom * fmin((double)window.width / picture.width, (double)window.height / picture.height);
    return (Layout){picture,
                    {floor((window.width - scale * picture.width) / 2 + shift.x),
                     floor((window.height - scale * picture.height) / 2 + shift.y)},
                    scale};
}

static inline int32_t layout_index(double place, double start, double scale, int32_t count) {
    const double index = floor((place - start) / scale);
    return index >= 0 && index < count ? (int32_t)index : -1;
}

// Each is -1 outside the picture.
static inline int32_t layout_column(const Layout *layout, double x) {
    return layout_index(x, layout->corner.x, layout->scale, layout->picture.width);
}

static inline int32_t layout_row(const Layout *layout, double y) {
    return layout_index(y, layout->corner.y, layout->scale, layout->picture.height);
}

#endif
