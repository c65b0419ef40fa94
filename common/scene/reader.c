#include "common/scene/reader.h"

#include "common/base/suggest.h"
#include "common/file/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *allocate(Reader *reader, Arena *arena, size_t size) {
    void *memory = arena_alloc(arena, size);
    if (!memory) {
        (void)fail_memory(reader->error);
    }
    return memory;
}

void *reader_scratch(Reader *reader, size_t size) {
    void *memory = allocate(reader, &reader->scratch, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *reader_keep(Reader *reader, const void *data, size_t size) {
    void *memory = allocate(reader, &reader->scene->arena, size);
    return memory ? memcpy(memory, data, size) : NULL;
}

bool reader_own(Reader *reader, void *object, void (*destroy)(void *object)) {
    if (object && !list_push(&reader->scene->owned, (Owned){object, destroy})) {
        destroy(object);
        return fail_memory(reader->error);
    }
    return object != NULL;
}

static void destroy_texture(void *texture) {
    rast_texture_destroy(texture);
}

static void destroy_mesh(void *mesh) {
    rast_mesh_destroy(mesh);
}

rast_texture *reader_make_texture(Reader *reader, const rast_texture_desc *desc) {
    rast_texture *texture = rast_texture_create(reader->ctx, desc, reader->error);
    return reader_own(reader, texture, destroy_texture) ? texture : NULL;
}

rast_mesh *reader_make_mesh(Reader *reader, const rast_geometry *geometry) {
    rast_mesh *mesh = rast_mesh_create(reader->ctx, geometry, reader->error);
    return reader_own(reader, mesh, destroy_mesh) ? mesh : NULL;
}

bool reader_add_file(Reader *reader, const char *path) {
    const char *kept = reader_keep(reader, path, strlen(path) + 1);
    return kept && (list_push(&reader->scene->files, kept) || fail_memory(reader->error));
}

// Windows and macOS find a file whatever the case of its name, and macOS however its accents are
// encoded. A scene from there may not name its files exactly.
static bool check_present(const Field *field, const char *path) {
    if (access(path, F_OK) == 0 || errno != ENOENT) {
        return true;
    }
    const char *folder = path_beside(&field->reader->scratch, path, ".");
    struct dirent **entries = NULL;
    const int count = folder ? scandir(folder, &entries, NULL, alphasort) : 0;
    Suggestion suggestion = {.typed = path_name(path)};
    for (int i = 0; i < count; i++) {
        suggestion_offer(&suggestion, entries[i]->d_name);
    }
    const bool close = suggestion.nearest && 3 * suggestion.distance < strlen(suggestion.typed) &&
                       strcmp(suggestion.nearest, suggestion.typed) != 0;
    if (close) {
        error_set(field->reader->error, RAST_ERROR_IO,
                  "%s: there is no such file; did you mean \"%s\"? Letter case and the "
                  "encoding of accents count",
                  path, suggestion.nearest);
    }
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free((void *)entries);
    return !close || field_blame(field);
}

bool read_path(const Field *field, void *value) {
    Reader *reader = field->reader;
    const char *name = json_string_value(field->json);
    if (!name || !name[0]) {
        return field_expected(field, "a file's name");
    }
    // What JSON makes of a single backslash before b, f, n, r or t.
    if (strpbrk(name, "\b\f\n\r\t")) {
        return field_fail(field, "a backslash must be written twice in JSON; in a path, use /");
    }
    const char *path = path_beside(&reader->scratch, reader->path, name);
    *(const char **)value = path;
    return path ? check_present(field, path) && reader_add_file(reader, path)
                : fail_memory(reader->error);
}

bool names_add(Names *names, const char *name, void *item, const Field *definition) {
    if (json_object_get(names->indices, name)) {
        return field_fail(definition, "the name \"%.80s\" is already taken", name);
    }
    names->indices = names->indices ? names->indices : json_object();
    json_t *index = json_integer((json_int_t)names->items.count);
    return (json_object_set_new(names->indices, name, index) == 0 &&
            list_push(&names->items, item)) ||
           fail_memory(definition->reader->error);
}

void *names_find(const Names *names, const Field *name, const char *kind) {
    Suggestion suggestion = {0};
    if (!read_string(name, (void *)&suggestion.typed)) {
        return NULL;
    }
    const json_t *index = json_object_get(names->indices, suggestion.typed);
    if (index) {
        return names->items.items[json_integer_value(index)];
    }
    for (void *at = json_object_iter(names->indices); at;
         at = json_object_iter_next(names->indices, at)) {
        suggestion_offer(&suggestion, json_object_iter_key(at));
    }
    if (suggestion.nearest) {
        field_error(name, "there is no %s named \"%.80s\"; did you mean \"%.80s\"?", kind,
                    suggestion.typed, suggestion.nearest);
    } else {
        field_error(name, "there is no %s named \"%.80s\"; the scene defines none", kind,
                    suggestion.typed);
    }
    return NULL;
}

void names_free(Names *names) {
    json_decref(names->indices);
    free((void *)names->items.items);
}
