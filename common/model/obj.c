// Writes an OBJ file again in its plainest form. Given the file itself, Assimp 5.2 would
//   - pass over an indented line, and a vertex with ".5", a comment or a fourth colour channel,
//     and so shift every later index;
//   - give colours to the wrong vertices if only some have one;
//   - put the faces of an object that comes up twice in another object, and cut names at a space;
//   - give the first material to the faces before it;
//   - drop a mesh's UVs for one bad index, and draw a file that lost its faces as points.
#include "common/base/basics.h"
#include "common/base/suggest.h"
#include "common/model/import.h"
#include "common/model/survey.h"
#include "common/model/words.h"

#include <stdlib.h>

// The lists that a corner points into.
enum { POSITIONS, UVS, NORMALS, LIST_COUNT };
enum { MAX_NUMBERS = 7 };

static const struct {
    const char *keyword, *item, *form;
} LISTS[LIST_COUNT] = {
    {"v", "vertex", "x y z, and perhaps r g b"},
    {"vt", "texture coordinate", "u v"},
    {"vn", "normal", "x y z"},
};

typedef struct Obj {
    Import *import;
    Lines lines;
    Text lists[LIST_COUNT], elements;
    size_t counts[LIST_COUNT], colored, element_count;
    size_t highest[LIST_COUNT], highest_line[LIST_COUNT]; // of the indices
    json_t *groups, *materials;                           // their numbers, by name
    const char *object;                                   // the name of the current one
    Survey survey;
    Strings libraries;
    bool lost_library; // whose warning then covers its materials
} Obj;

static bool read_vertex(Obj *obj, size_t list, char *line) {
    const char *numbers[MAX_NUMBERS + 1] = {"0", "0"};
    size_t count = 0;
    for (char *word; count <= MAX_NUMBERS && (word = next_word(&line)); count++) {
        numbers[count] = plain_number(word);
        if (!numbers[count]) {
            return fail(obj->import->error, "\"%.40s\" is not a number", word);
        }
    }
    const bool colored = list == POSITIONS && (count == 6 || count == 7);
    if (!colored && (list == UVS ? count < 1 || count > 3 : count < 3 || count > 4)) {
        return fail(obj->import->error, "expected %s after \"%s\", but there are %zu numbers",
                    LISTS[list].form, LISTS[list].keyword, count);
    }
    if (list == POSITIONS) {
        survey_add_words(&obj->survey, numbers);
    }
    Text *text = &obj->lists[list];
    text_add_bytes(text, LISTS[list].keyword, strlen(LISTS[list].keyword));
    for (size_t i = 0; i < (colored ? 6 : (list == UVS ? 2 : 3)); i++) {
        text_add_number(text, numbers[i]);
    }
    text_add_bytes(text, "\n", 1);
    obj->counts[list]++;
    obj->colored += colored;
    return true;
}

// Reads "v", "v/t", "v//n" or "v/t/n" into indices from 1, with 0 for those that are left out.
static bool read_corner(Obj *obj, char *word, size_t indices[LIST_COUNT]) {
    char *at = word;
    for (size_t list = 0; list < LIST_COUNT; list++) {
        const long long given = strtoll(at, &at, 10);
        if (given < -(long long)obj->counts[list]) {
            return fail(obj->import->error, "the index %lld reaches before the first %s", given,
                        LISTS[list].item);
        }
        indices[list] = (size_t)given + (given < 0 ? obj->counts[list] + 1 : 0);
        if (indices[list] > obj->highest[list]) {
            obj->highest[list] = indices[list];
            obj->highest_line[list] = obj->lines.number;
        }
        at += *at == '/';
    }
    return (!*at && indices[POSITIONS] > 0) ||
           fail(obj->import->error, "expected a corner such as 1 or 1/2/3, not \"%.40s\"", word);
}

// `kind` is 'f', 'l' or 'p'.
static bool read_element(Obj *obj, char kind, char *line) {
    Text *text = &obj->elements;
    size_t corners = 0, first[LIST_COUNT] = {0}, indices[LIST_COUNT];
    const size_t start = text->chars.count;
    text_add_bytes(text, &kind, 1);
    for (char *word; (word = next_word(&line)); corners++) {
        if (!read_corner(obj, word, indices)) {
            return false;
        }
        if (corners == 0) {
            memcpy(first, indices, sizeof first);
        }
        if (!indices[UVS] != !first[UVS] || !indices[NORMALS] != !first[NORMALS]) {
            return fail(obj->import->error, "the corner \"%.40s\" differs in form from the first",
                        word);
        }
        const size_t last =
            kind != 'f' ? POSITIONS : (indices[NORMALS] ? NORMALS : indices[UVS] > 0);
        for (size_t list = 0; list <= last; list++) {
            text_add_bytes(text, list ? "/" : " ", 1);
            if (indices[list]) {
                text_add_whole(text, indices[list]);
            }
        }
    }
    text_add_bytes(text, "\n", 1);
    const size_t fewest = kind == 'f' ? 3 : (kind == 'l' ? 2 : 1);
    if (corners >= fewest) {
        obj->element_count++;
        return true;
    }
    // A face that has collapsed draws nothing. At the very end, it is a file that was cut short.
    text->chars.count = start;
    return *obj->lines.at ||
           fail(obj->import->error, "\"%c\" needs %zu corners, but has %zu", kind, fewest, corners);
}

// Two objects may each have a group of one name. One with no name of its own is the object itself.
static bool use_group(Obj *obj, const char *group) {
    Strings *names = &obj->import->names;
    const bool unnamed = !*group || (*obj->object && same_word(group, "default"));
    const char *name = unnamed ? obj->object : group;
    const char *key = import_format(obj->import, "%s\n%s", obj->object, name);
    size_t number;
    if (!key || !import_number(obj->import, obj->groups, key, names->count, &number)) {
        return false;
    }
    text_add(&obj->elements, "g %zu\n", number);
    return number < names->count || list_push(names, name) || fail_memory(obj->import->error);
}

static bool use_material(Obj *obj, const char *name) {
    Import *import = obj->import;
    size_t number;
    if (!import_number(import, obj->materials, name, import->materials.count, &number)) {
        return false;
    }
    text_add(&obj->elements, "usemtl %zu\n", number);
    return number < import->materials.count || list_push(&import->materials, plain_material()) ||
           fail_memory(import->error);
}

static bool read_line(Obj *obj, char *line) {
    const char *keyword = next_word(&line);
    if (!keyword) {
        return true;
    }
    for (size_t list = 0; list < LIST_COUNT; list++) {
        if (same_word(keyword, LISTS[list].keyword)) {
            return read_vertex(obj, list, line);
        }
    }
    const char letter = (char)(keyword[1] ? 0 : ascii_lower(keyword[0]));
    if (letter == 'f' || letter == 'l' || letter == 'p') {
        return read_element(obj, letter, line);
    }
    if (letter == 'o') {
        obj->object = rest_of_line(line);
        return use_group(obj, "");
    }
    if (letter == 'g') {
        return use_group(obj, rest_of_line(line));
    }
    if (same_word(keyword, "usemtl")) {
        return use_material(obj, rest_of_line(line));
    }
    if (same_word(keyword, "mtllib")) {
        return list_push(&obj->libraries, rest_of_line(line)) || fail_memory(obj->import->error);
    }
    if (same_word(keyword, "surf") || same_word(keyword, "curv")) {
        return import_warn(obj->import, "its free-form curves and surfaces are left out");
    }
    return true;
}

static bool read_lines(Obj *obj) {
    rast_error *error = obj->import->error;
    for (char *line; (line = next_line(&obj->lines));) {
        if (!read_line(obj, line)) {
            return fail_in(error, "line %zu%s", obj->lines.number,
                           *obj->lines.at ? "" : ", where the file ends");
        }
    }
    if (obj->element_count == 0) {
        return fail(error, obj->counts[POSITIONS]
                               ? "there are vertices but no faces; is the file cut short?"
                               : "this is not an OBJ model: it has no vertices or faces");
    }
    for (size_t list = 0; list < LIST_COUNT; list++) {
        // Some tools leave out all the UVs or normals, but still write their indices.
        if (obj->highest[list] > obj->counts[list] &&
            (list == POSITIONS || obj->counts[list] > 0)) {
            return fail(error, "line %zu: there is no %s %zu; the file has %zu",
                        obj->highest_line[list], LISTS[list].item, obj->highest[list],
                        obj->counts[list]);
        }
    }
    return true;
}

static void whiten_uncolored(Text *positions) {
    Text all = {.failed = positions->failed};
    Lines lines = {positions->chars.items, 0};
    for (const char *line; !all.failed && (line = next_line(&lines));) {
        size_t numbers = 0;
        for (const char *at = line; *at; at++) {
            numbers += *at == ' ';
        }
        text_add(&all, "%s%s\n", line, numbers == 3 ? " 1 1 1" : "");
    }
    text_free(positions);
    *positions = all;
}

static bool serve(Obj *obj) {
    Text *whole = &obj->lists[POSITIONS];
    obj->import->origin = survey_move_text(&obj->survey, whole, "v");
    if (obj->colored > 0 && obj->colored < obj->counts[POSITIONS]) {
        whiten_uncolored(whole);
    }
    // With no UVs at all, Assimp would take a corner's second index for its normal.
    text_add(&obj->lists[UVS], "%s", obj->counts[UVS] ? "" : "vt 0 0\n");
    text_append(whole, &obj->lists[UVS]);
    text_append(whole, &obj->lists[NORMALS]);
    text_append(whole, &obj->elements);
    return import_serve_text(obj->import, "model.obj", whole);
}

// If a library is missing, one that is named like the model is most likely it, renamed.
static bool read_library(Obj *obj, const char *path) {
    Import *import = obj->import;
    if (is_file(path)) {
        return mtl_read(import, path, obj->materials);
    }
    const char *twin =
        import_format(import, "%.*smtl", (int)strlen(import->path) - 3, import->path);
    if (twin && is_file(twin)) {
        return import_warn(import, "the material file %s is missing; using %s", path, twin) &&
               import_add_file(import, twin) && mtl_read(import, twin, obj->materials);
    }
    obj->lost_library = true;
    return twin && import_warn(import, "the material file %s is missing", path);
}

// The format has several names on a line, but tools also write one name with spaces in it.
static bool read_libraries(Obj *obj, const char *line) {
    while (*line) {
        const char *ending = strcasestr(line, ".mtl ");
        const size_t length = ending ? (size_t)(ending - line) + strlen(".mtl") : strlen(line);
        const char *name = import_format(obj->import, "%.*s", (int)length, line);
        const char *path = name ? import_find(obj->import, obj->import->path, name) : NULL;
        if (!path || !read_library(obj, path)) {
            return false;
        }
        line += length + strspn(line + length, " \t");
    }
    return true;
}

static bool read_materials(Obj *obj) {
    Import *import = obj->import;
    for (size_t i = 0; i < obj->libraries.count; i++) {
        if (!read_libraries(obj, obj->libraries.items[i])) {
            return false;
        }
    }
    const char *name;
    const json_t *number;
    json_object_foreach(obj->materials, name, number) {
        // Blender writes "None" or "(null)" for faces that have no material.
        if (!obj->lost_library && *name && strcmp(name, "None") != 0 &&
            strcmp(name, "(null)") != 0 &&
            !import->materials.items[json_integer_value(number)].defined &&
            !import_warn(import, "no material file defines \"%.80s\"", name)) {
            return false;
        }
    }
    return true;
}

bool obj_prepare(Import *import) {
    Bytes text;
    if (!import_read(import, &text, import->path, true)) {
        return false;
    }
    Obj obj = {
        import,       {(char *)text.data, 0}, .groups = json_object(), .materials = json_object(),
        .object = "", .survey = EMPTY_SURVEY};
    const bool ok = (text.size > 0 || fail(import->error, "the file is empty")) &&
                    use_group(&obj, "") && use_material(&obj, "") && read_lines(&obj) &&
                    serve(&obj) && read_materials(&obj);
    for (size_t list = 0; list < LIST_COUNT; list++) {
        text_free(&obj.lists[list]);
    }
    text_free(&obj.elements);
    json_decref(obj.groups);
    json_decref(obj.materials);
    free((void *)obj.libraries.items);
    return ok;
}
