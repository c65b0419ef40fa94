// Saves a frame that was drawn through the API as a scene file, which `rastrum explain` and
// `rastrum parity` can then examine. See docs/capture.md. These calls also need jansson and
// libdeflate.
#ifndef RASTRUM_CAPTURE_H
#define RASTRUM_CAPTURE_H

#include "types.h"

// From the next pass on, the target remembers the draws that made its picture: those of the last
// pass that cleared it, and of each `keep` pass since. That copies their vertices, and keeps their
// textures alive.
RAST_API bool rast_capture_start(rast_target *target, rast_error *error);

// Writes them as a scene, such as "frame.scene.json", with its textures beside it as
// "frame.texture0.png" and so on. It then draws that scene, and fails unless the colour, IDs and
// depth are the target's, byte for byte. Call it between passes.
RAST_API bool rast_capture_save(const rast_target *target, const char *path, rast_error *error);

// Forgets the draws, as destroying the target does. Accepts NULL.
RAST_API void rast_capture_stop(rast_target *target);

#endif
