#include "bench/stock_png.h"

// stb defines more than this file uses.
#pragma GCC diagnostic ignored "-Wunused-function"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

bool stock_save_png(const rast_image *image, const char *path) {
    return stbi_write_png(path, image->width, image->height, 4, image->pixels, 0) != 0;
}
