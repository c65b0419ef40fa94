// Checks an STL file. Assimp 5.2 takes a text file that is cut short, reads nothing from one in
// capitals, and takes a binary one of the wrong length for text if it starts with "solid".
#include "common/base/basics.h"
#include "common/base/suggest.h"
#include "common/model/import.h"
#include "common/model/survey.h"
#include "common/model/words.h"

#include <endian.h>
#include <stdlib.h>

enum { HEADER_BYTES = 84, TRIANGLE_BYTES = 50 };

typedef struct Stl {
    Import *import;
    Text text;
    Survey survey;
    size_t corners; // in the solid so far
    bool in_solid;
} Stl;

// Stored normals are often zero or stale, so the mesh gets its own and these are left out.
static bool read_corner(Stl *stl, char **line) {
    text_add_bytes(&stl->text, "facet normal 0 0 0\n", stl->corners % 3 == 0 ? 19 : 0);
    text_add_bytes(&stl->text, "vertex", 6);
    const char *numbers[3];
    for (size_t i = 0; i < 3; i++) {
        char *word = next_word(line);
        numbers[i] = word ? plain_number(word) : NULL;
        if (!numbers[i]) {
            return fail(stl->import->error, "expected three numbers after \"vertex\"");
        }
        text_add_number(&stl->text, numbers[i]);
    }
    survey_add_words(&stl->survey, numbers);
    text_add_bytes(&stl->text, "\n", 1);
    stl->corners++;
    return true;
}

static bool read_line(Stl *stl, char *line) {
    Import *import = stl->import;
    for (const char *word; (word = next_word(&line));) {
        if (same_word(word, "solid") && !stl->in_solid) {
            stl->in_solid = true;
            stl->corners = 0;
            text_add(&stl->text, "solid %zu\n", import->names.count);
            return list_push(&import->names, rest_of_line(line)) || fail_memory(import->error);
        }
        if (!stl->in_solid) {
            return fail(import->error, "expected \"solid\"; this is not an STL model");
        }
        if (same_word(word, "endsolid") || (same_word(word, "end") && strcasestr(line, "solid"))) {
            stl->in_solid = false;
            text_add(&stl->text, "endsolid\n");
            return true;
        }
        if (same_word(word, "vertex") && !read_corner(stl, &line)) {
            return false;
        }
        if (same_word(word, "endfacet") && stl->corners % 3 != 0) {
            return fail(import->error, "a facet must have three vertices");
        }
    }
    return true;
}

static bool prepare_text(Import *import) {
    Bytes text;
    if (!import_read(import, &text, import->path, true)) {
        return false;
    }
    Stl stl = {.import = import, .survey = EMPTY_SURVEY};
    Lines lines = {(char *)text.data, 0};
    bool ok = true;
    for (char *line; ok && (line = next_line(&lines));) {
        ok = read_line(&stl, line) || fail_in(import->error, "line %zu", lines.number);
    }
    ok = ok && (import->names.count > 0 || fail(import->error, "the file is empty")) &&
         (!stl.in_solid || fail(import->error, "the file is cut short: it has no \"endsolid\""));
    if (ok) {
        import->origin = survey_move_text(&stl.survey, &stl.text, "vertex");
        ok = import_serve_text(import, "model.stl", &stl.text);
    }
    text_free(&stl.text);
    return ok;
}

bool stl_prepare(Import *import) {
    Bytes bytes;
    if (!import_read(import, &bytes, import->path, false)) {
        return false;
    }
    uint32_t triangles = 0;
    if (bytes.size >= HEADER_BYTES) {
        memcpy(&triangles, bytes.data + HEADER_BYTES - sizeof triangles, sizeof triangles);
    }
    const uint64_t size = HEADER_BYTES + (uint64_t)le32toh(triangles) * TRIANGLE_BYTES;
    const bool utf16 = bytes.size >= 2 && bytes.data[0] + bytes.data[1] == 0xff + 0xfe;
    if (size != bytes.size && (utf16 || !memchr(bytes.data, 0, bytes.size))) {
        return prepare_text(import);
    }
    if (bytes.size < size || bytes.size >= size + TRIANGLE_BYTES) {
        return fail(import->error,
                    "the file is %s, or is not an STL model: its header gives %u triangles, which "
                    "take %llu bytes, and it has %zu",
                    bytes.size < size ? "cut short" : "too long", le32toh(triangles),
                    (unsigned long long)size, bytes.size);
    }
    // Assimp would take a header that happens to start like a byte-order mark for one.
    bytes.data[0] = bytes.data[1] = ' ';
    return import_serve(import, "model.stl", (Bytes){bytes.data, (size_t)size});
}
