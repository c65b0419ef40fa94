// The public calls that write an image or a target to a file.
#include "common/base/error.h"
#include "common/file/output.h"
#include "common/image/buffers.h"

#include <stdlib.h>

static bool check_given(const void *source, const char *path, rast_error *error) {
    return (source && path) || fail(error, "the picture to save, or its path, is NULL");
}

static bool write_and_free(Bytes *bytes, const char *path, rast_error *error) {
    const bool ok = file_write(path, bytes->data, bytes->size, error);
    free(bytes->data);
    return ok;
}

bool rast_image_save_png(const rast_image *image, const char *path, rast_error *error) {
    Bytes png;
    return check_given(image ? image->pixels : NULL, path, error) &&
           png_encode(&png, image, NULL, error) && write_and_free(&png, path, error);
}

bool rast_target_save_png(const rast_target *target, const char *path, rast_error *error) {
    rast_image image = {0};
    const bool ok = check_given(target, path, error) && image_from_target(&image, target, error) &&
                    rast_image_save_png(&image, path, error);
    rast_image_free(&image);
    return ok;
}

bool rast_target_save_ids(const rast_target *target, const char *path, rast_error *error) {
    if (!check_given(target, path, error)) {
        return false;
    }
    if (path_ends_with(path, ".npy")) {
        Bytes npy;
        return npy_from_target_ids(&npy, target, error) && write_and_free(&npy, path, error);
    }
    rast_image image;
    Bytes png;
    const bool ok = image_from_target_ids(&image, target, error) &&
                    ids_encode_png(&png, &image, "", error) && write_and_free(&png, path, error);
    rast_image_free(&image);
    return ok;
}

bool rast_target_save_depth(const rast_target *target, const char *path, rast_error *error) {
    Bytes npy;
    return check_given(target, path, error) && npy_from_target_depth(&npy, target, error) &&
           write_and_free(&npy, path, error);
}
