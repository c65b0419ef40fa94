// stb_image_write as it comes, with its own compressor and its search for the best filter.
#ifndef BENCH_STOCK_PNG_H
#define BENCH_STOCK_PNG_H

#include <rastrum/image.h>

bool stock_save_png(const rast_image *image, const char *path);

#endif
