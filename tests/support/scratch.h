// Files for one test, in a folder of its own that is removed when the test program ends.
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include "common/base/error.h"
#include "common/file/file.h"

// Makes a new, empty folder the working directory, so that a test names its files plainly.
void enter_scratch(void);

// Formats text that lasts until the program ends.
const char *text_of(const char *format, ...) PRINTF_LIKE(1);

// The absolute path of a file in the checkout, such as "golden".
const char *checkout_path(const char *relative);

// The absolute path of a file in the corpus of sample files. Skips the test, and says so, if the
// corpus is not there.
const char *corpus_path(const char *relative);

// These make missing folders.
void write_bytes(const char *path, const void *data, size_t size);
void write_text(const char *path, const char *text);

// Like write_text, but each ' becomes ", which keeps JSON readable in a C string.
void write_json(const char *path, const char *text);

// The memory lasts until the program ends, and a zero byte follows it.
Bytes read_bytes(const char *path);
const char *read_text(const char *path);

bool file_exists(const char *path);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

#endif
