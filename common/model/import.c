// An import's memory, files and warnings.
#include "common/model/import.h"

#include "common/base/suggest.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *import_scratch(Import *import, size_t count, size_t size) {
    void *memory = arena_alloc(&import->scratch, count * size + 1);
    if (!memory) {
        (void)fail_memory(import->error);
        return NULL;
    }
    return memset(memory, 0, count * size + 1);
}

bool import_own(Import *import, void *block) {
    if (block && list_push(&import->blocks, block)) {
        return true;
    }
    free(block);
    return fail_memory(import->error);
}

static char *format_text(Import *import, const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0) {
        text = NULL;
    }
    return import_own(import, text) ? text : NULL;
}

char *import_format(Import *import, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(import, format, arguments);
    va_end(arguments);
    return text;
}

bool import_number(Import *import, json_t *numbers, const char *key, size_t next, size_t *number) {
    const json_t *known = json_object_get(numbers, key);
    *number = known ? (size_t)json_integer_value(known) : next;
    return known ||
           json_object_set_new_nocheck(numbers, key, json_integer((json_int_t)next)) == 0 ||
           fail_memory(import->error);
}

static bool add_once(Import *import, Strings *strings, const char *text) {
    size_t number;
    if (!text || !import_number(import, import->said, text, strings->count, &number)) {
        return false;
    }
    if (number < strings->count) {
        return true;
    }
    const char *kept = arena_copy(&import->model->arena, text, strlen(text) + 1);
    return (kept && list_push(strings, kept)) || fail_memory(import->error);
}

bool import_warn(Import *import, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(import, format, arguments);
    va_end(arguments);
    return text && add_once(import, &import->model->warnings,
                            import_format(import, "%s: %s", import->path, text));
}

bool import_add_file(Import *import, const char *path) {
    return add_once(import, &import->model->files, path);
}

// Changes the letter case of the path's last name to that of a file which is there.
static bool match_case(char *path) {
    char *name = path + (path_name(path) - path);
    const char first = *name;
    *name = '\0';
    DIR *folder = opendir(*path ? path : ".");
    *name = first;
    bool found = false;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        // The least of several, since a folder's order differs between machines.
        if (same_word(entry->d_name, name) && (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            found = true;
        }
    }
    if (folder) {
        closedir(folder);
    }
    return found && is_file(path);
}

const char *import_find(Import *import, const char *holder, const char *name) {
    char *stated = path_beside(&import->scratch, holder, name);
    char *nearby = stated ? path_beside(&import->scratch, holder, path_name(stated)) : NULL;
    if (!nearby) {
        (void)fail_memory(import->error);
        return NULL;
    }
    const bool moved =
        !is_file(stated) && !match_case(stated) && (is_file(nearby) || match_case(nearby));
    const char *path = moved ? nearby : stated;
    return import_add_file(import, path) ? path : NULL;
}

bool import_read(Import *import, Bytes *bytes, const char *path, bool as_text) {
    return (as_text ? file_read_text : file_read)(bytes, path, MAX_MODEL_FILE_BYTES,
                                                  import->error) &&
           import_own(import, bytes->data);
}

bool import_serve(Import *import, const char *name, Bytes bytes) {
    return name &&
           (list_push(&import->served, (Served){name, bytes}) || fail_memory(import->error));
}

bool import_serve_text(Import *import, const char *name, Text *text) {
    text_add_bytes(text, "", 0);
    const Text taken = *text;
    *text = (Text){0};
    if (!import_own(import, taken.chars.items) || taken.failed) {
        return fail_memory(import->error);
    }
    if (taken.chars.count > MAX_MODEL_FILE_BYTES) {
        return fail(import->error, "the model takes more than the limit of 2 GiB");
    }
    return import_serve(import, name, (Bytes){(uint8_t *)taken.chars.items, taken.chars.count});
}
