// The window's pixels: the picture, the outline of one entity, and labels.
#ifndef CLI_VIEW_SCREEN_H
#define CLI_VIEW_SCREEN_H

#include "cli/view/layout.h"
#include "cli/view/show.h"
#include "common/base/list.h"

// Zeroed, it is empty.
typedef struct Screen {
    Size size;
    LIST(uint32_t) pixels; // 0xRRGGBB
    LIST(int32_t) columns; // of the picture, for each of its own and one more at each side
} Screen;

// Shows the picture over a chequerboard. `outlined` may be RAST_NO_ID. False when memory runs out.
bool screen_paint(Screen *screen, Size size, const Show *show, const Layout *layout,
                  int32_t outlined);

// Puts text on a plate near `spot`, wholly on the screen. The font has only ASCII.
void screen_label(Screen *screen, Spot spot, const char *text, uint32_t plate);

void screen_free(Screen *screen);

#endif
