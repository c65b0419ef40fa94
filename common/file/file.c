#include "common/file/file.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/list.h"
#include "common/base/suggest.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_reading(rast_error *error) {
    return fail_as(error, RAST_ERROR_IO, "cannot read: %s", strerror(errno));
}

static bool fail_too_large(size_t limit, rast_error *error) {
    return fail(error, "the file is larger than the limit of %zu MiB", divide_up(limit, 1 << 20));
}

static bool starts_with(const Bytes *bytes, const char *prefix) {
    return bytes->size >= strlen(prefix) && same_bytes(bytes->data, prefix, strlen(prefix));
}

// Leaves what it read in `bytes`, even on failure.
static bool read_to_end(Bytes *bytes, int file, size_t limit, rast_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) {
        return fail_reading(error);
    }
    if ((uint64_t)status.st_size > limit) {
        return fail_too_large(limit, error);
    }
    // The size is only a hint: a pipe has none, and a file may grow.
    size_t capacity = 0;
    for (size_t wanted = (size_t)status.st_size + 1;; wanted = bytes->size + 1) {
        if (wanted > capacity && !list_grow(&bytes->data, &capacity, wanted, 1)) {
            return fail_memory(error);
        }
        const ssize_t count = read(file, bytes->data + bytes->size, capacity - bytes->size);
        if (count == 0) {
            bytes->data[bytes->size] = 0;
            return true;
        }
        if (count < 0 && errno != EINTR) {
            return fail_reading(error);
        }
        bytes->size += count > 0 ? (size_t)count : 0;
        if (bytes->size > limit) {
            return fail_too_large(limit, error);
        }
    }
}

static bool give_up(Bytes *bytes, const char *path, rast_error *error) {
    free(bytes->data);
    *bytes = (Bytes){0};
    return fail_in(error, "%s", path);
}

bool file_read(Bytes *bytes, const char *path, size_t limit, rast_error *error) {
    *bytes = (Bytes){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = file >= 0 ? read_to_end(bytes, file, limit, error) : fail_reading(error);
    if (file >= 0) {
        close(file);
    }
    if (ok && starts_with(bytes, "version https://git-lfs.github.com/spec/")) {
        ok = fail(error, "this is a Git LFS pointer, not the file itself; run 'git lfs pull'");
    }
    return ok || give_up(bytes, path, error);
}

// iconv takes the byte order from the mark.
static bool convert_utf16(Bytes *text, rast_error *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return fail(error, "the file is UTF-16; save it as UTF-8");
    }
    size_t unread = text->size, room = text->size / 2 * 3;
    char *utf8 = calloc(room + 1, 1), *from = (char *)text->data, *to = utf8;
    const bool ok = utf8 && iconv(converter, &from, &unread, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (!utf8) {
        return fail_memory(error);
    }
    free(text->data);
    *text = (Bytes){(uint8_t *)utf8, (size_t)(to - utf8)};
    return ok || fail(error, "the file is not valid UTF-16; save it as UTF-8");
}

static void tidy_text(Bytes *text) {
    const size_t mark = starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    if (!mark && !memchr(text->data, '\r', text->size)) {
        return;
    }
    size_t size = 0;
    for (size_t i = mark; i < text->size; i++) {
        if (text->data[i] != '\r') {
            text->data[size++] = text->data[i];
        } else if (text->data[i + 1] != '\n') {
            text->data[size++] = '\n';
        }
    }
    text->data[size] = 0;
    text->size = size;
}

bool file_read_text(Bytes *text, const char *path, size_t limit, rast_error *error) {
    if (!file_read(text, path, limit, error)) {
        return false;
    }
    const bool utf16 = starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff");
    if (utf16 && !convert_utf16(text, error)) {
        return give_up(text, path, error);
    }
    if (memchr(text->data, 0, text->size)) {
        error_set(error, RAST_ERROR_INPUT,
                  "expected UTF-8 text, but the file is binary, UTF-32, or UTF-16 with no "
                  "byte-order mark");
        return give_up(text, path, error);
    }
    tidy_text(text);
    return true;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

char *path_beside(Arena *arena, const char *holder, const char *name) {
    const bool absolute = name[0] == '/' || name[0] == '\\';
    const size_t folder = absolute ? 0 : (size_t)(path_name(holder) - holder);
    char *path = arena_alloc(arena, folder + strlen(name) + 1);
    if (path) {
        memcpy(mempcpy(path, holder, folder), name, strlen(name) + 1);
        for (char *at = path + folder; (at = strchr(at, '\\'));) {
            *at = '/';
        }
    }
    return path;
}

bool path_ends_with(const char *path, const char *suffix) {
    const size_t length = strlen(path), suffix_length = strlen(suffix);
    return length >= suffix_length && same_word(path + length - suffix_length, suffix);
}
