// Lifetimes. What the caller holds is a handle; the data behind it never changes and is counted,
// so that a queued draw keeps what it was given when the handle is updated or destroyed.
#ifndef COMMON_DRAW_RESOURCE_H
#define COMMON_DRAW_RESOURCE_H

#include <rastrum/types.h>

// The first member of each handle. The context lists them, to destroy those that are left.
typedef struct Handle Handle;
struct Handle {
    rast_context *ctx;
    Handle *previous, *next;
    void (*destroy)(Handle *handle);
};

void handle_open(Handle *handle, rast_context *ctx, void (*destroy)(Handle *handle));
void handle_close(Handle *handle);

// The first member of counted data.
typedef struct Shared Shared;
struct Shared {
    rast_context *ctx;
    size_t references;
    size_t bytes;     // counted against the queue's budget once only the queue holds the data
    uint64_t held_by; // the serial number of the last queue that took a reference
    void (*destroy)(Shared *shared);
};

void shared_release(Shared *shared);

// Drops a handle's reference. What the queue alone then keeps alive counts against its budget.
void shared_retire(Shared *shared);

#endif
