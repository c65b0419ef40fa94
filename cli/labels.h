// What a frame shows, for data sets: its entities as JSON, and as a picture.
#ifndef CLI_LABELS_H
#define CLI_LABELS_H

#include "cli/stage.h"
#include "common/file/file.h"

#include <rastrum/image.h>

// One line of JSON for the frame that the stage's target holds.
bool labels_encode(Bytes *json, const Stage *stage, int32_t frame, float time, rast_error *error);

// As 0xRRGGBB: the same in every picture, never dark, and far from that of a neighbouring ID.
uint32_t id_color(int32_t id);

// Each ID in its colour, and black where there is none.
bool image_from_id_colors(rast_image *image, const rast_target *target, rast_error *error);

#endif
