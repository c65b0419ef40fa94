#include "common/glsl/compiler.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXCERPT_BEFORE = 100, EXCERPT_BYTES = 160 };

static bool continues_character(char byte) {
    return ((uint8_t)byte & 0xc0) == 0x80;
}

void report_at(rast_error *error, const Token *at, const char *message) {
    const char *const place = at->file->text + at->offset;
    const char *start = place;
    while (start > at->file->text && start[-1] != '\n') {
        start--;
    }
    size_t column = 1;
    for (const char *byte = start; byte < place; byte++) {
        column += !continues_character(*byte);
    }
    // A minified shader is one long line: show the part around the place.
    if (place - start > EXCERPT_BEFORE) {
        start = place - EXCERPT_BEFORE;
    }
    while (start < place && continues_character(*start)) {
        start++;
    }
    size_t length = min_size(strcspn(start, "\n"), EXCERPT_BYTES);
    while (length > 0 && continues_character(start[length])) {
        length--;
    }
    char excerpt[EXCERPT_BYTES + 1] = "";
    int indent = 0;
    for (size_t i = 0; i < length; i++) {
        const bool control = (uint8_t)start[i] < ' ' || start[i] == 0x7f;
        excerpt[i] = (char)(control ? ' ' : start[i]);
        indent += start + i < place && !continues_character(start[i]);
    }
    error_set(error, RAST_ERROR_INPUT, "%.300s:%u:%zu: %s\n  %s\n  %*s^", at->file->name, at->line,
              column, message, excerpt, indent, "");
}

void compiler_fail(Compiler *compiler, const Token *at, const char *format, ...) {
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (at) {
        report_at(compiler->error, at, message);
    } else {
        error_set(compiler->error, RAST_ERROR_INPUT, "%s", message);
    }
    longjmp(compiler->escape, 1);
}

const void *compiler_check(Compiler *compiler, const void *memory) {
    if (!memory) {
        (void)fail_memory(compiler->error);
        longjmp(compiler->escape, 1);
    }
    return memory;
}

static void *take(Compiler *compiler, size_t size) {
    if (size > GLSL_MAX_MEMORY || compiler->arena->used + size > GLSL_MAX_MEMORY) {
        compiler_fail(compiler, compiler->place,
                      "the shader is too large: compiling it passes the limit of %d MB",
                      GLSL_MAX_MEMORY >> 20);
    }
    void *memory = arena_alloc(compiler->arena, max_size(size, 1));
    compiler_check(compiler, memory);
    return memory;
}

void *compiler_alloc(Compiler *compiler, size_t size) {
    return memset(take(compiler, size), 0, size);
}

void *compiler_copy(Compiler *compiler, const void *data, size_t size) {
    void *copy = take(compiler, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *compiler_format(Compiler *compiler, const char *format, ...) {
    char *formatted;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&formatted, format, arguments);
    va_end(arguments);
    compiler_check(compiler, length < 0 ? NULL : formatted);
    char *text = arena_copy(compiler->arena, formatted, (size_t)length + 1);
    free(formatted);
    compiler_check(compiler, text);
    return text;
}

void *compiler_make_room(Compiler *compiler, void *items, size_t count, size_t *capacity,
                         size_t item_size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = max_size(4, 2 * count);
    void *larger = take(compiler, *capacity * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

Name *compiler_name(Compiler *compiler, const char *text, size_t length) {
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++) {
        hash = hash * 31 + (uint8_t)text[i];
    }
    Name **bucket = &compiler->names[hash % NAME_BUCKETS];
    for (Name *name = *bucket; name; name = name->next) {
        if (strncmp(name->text, text, length) == 0 && name->text[length] == 0) {
            return name;
        }
    }
    Name *name = compiler_alloc(compiler, sizeof *name + length + 1);
    memcpy(name->text, text, length);
    name->next = *bucket;
    *bucket = name;
    return name;
}

bool token_is_one_of(const Token *token, const char *words) {
    const char *const text = token->name->text;
    const size_t length = strlen(text);
    for (const char *at = words; length && (at = strstr(at, text)); at++) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == 0)) {
            return true;
        }
    }
    return false;
}
