// A picture as the report's scripts read it: see Values in report/pixels.js.
#ifndef CLI_REPORT_PICTURES_H
#define CLI_REPORT_PICTURES_H

#include "common/compare/picture.h"

#include <jansson.h>

// {"width", "height", "names", "planes"}, each plane a PNG in a data URI. Adds the URIs' lengths to
// `size`. NULL when memory runs out.
json_t *picture_to_json(const Picture *picture, size_t *size);

#endif
