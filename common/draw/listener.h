// Hears the calls that draw on one target, as the caller made them, once they have been checked.
// The calls go through pointers, so a program that never listens links none of a listener's code.
#ifndef COMMON_DRAW_LISTENER_H
#define COMMON_DRAW_LISTENER_H

#include <rastrum/draw.h>

typedef struct Listener Listener;
struct Listener {
    void (*begin)(Listener *listener, const rast_pass *pass);
    void (*draw)(Listener *listener, const rast_draw_desc *draw);
    void (*destroy)(Listener *listener); // with the target
};

#endif
