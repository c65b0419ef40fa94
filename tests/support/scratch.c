#include "tests/support/scratch.h"

#include "common/file/output.h"
#include "tests/support/check.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char checkout[PATH_MAX];
static char root[PATH_MAX]; // holds each test's folder
static Arena lasting;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

__attribute__((constructor)) static void note_checkout(void) {
    if (!getcwd(checkout, sizeof checkout)) {
        abort();
    }
}

static void remove_scratch(void) {
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void enter_scratch(void) {
    if (!root[0]) {
        const char *temporary = getenv("TMPDIR");
        snprintf(root, sizeof root, "%s/rastrum-test-XXXXXX", temporary ? temporary : "/tmp");
        assert_non_null(mkdtemp(root));
        atexit(remove_scratch);
    }
    char folder[sizeof root + 8];
    snprintf(folder, sizeof folder, "%s/XXXXXX", root);
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
}

// Moves memory from malloc, with the zero byte after it, to where no test has to free it.
static void *keep(void *data, size_t size) {
    void *kept = arena_copy(&lasting, data, size + 1);
    free(data);
    assert_non_null(kept);
    return kept;
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    return keep(text, (size_t)length);
}

const char *checkout_path(const char *relative) {
    return text_of("%s/%s", checkout, relative);
}

const char *corpus_path(const char *relative) {
    const char *path = text_of("%s/../shared/corpus/%s", checkout, relative);
    if (!file_exists(path)) {
        print_message("Skipped: the corpus of sample files is not beside the checkout.\n");
        skip();
    }
    return path;
}

void write_bytes(const char *path, const void *data, size_t size) {
    rast_error error;
    if (!file_write(path, data, size, &error)) {
        fail_msg("%s", error.message);
    }
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

void write_json(const char *path, const char *text) {
    char *json = keep(strdup(text), strlen(text));
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    write_text(path, json);
}

Bytes read_bytes(const char *path) {
    Bytes bytes;
    rast_error error;
    if (!file_read(&bytes, path, SIZE_MAX, &error)) {
        fail_msg("%s", error.message);
    }
    return (Bytes){keep(bytes.data, bytes.size), bytes.size};
}

const char *read_text(const char *path) {
    return (const char *)read_bytes(path).data;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" is not in:\n%s\n", part, text);
        stop_test(file, line);
    }
}
