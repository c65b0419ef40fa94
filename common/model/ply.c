// Checks a PLY file and copies its vertices and faces. Given the file itself, Assimp 5.2 would
//   - hang on a header that is cut short, and fill a body that is with zeros;
//   - drop the first byte of a binary body if it is 10, and lose its place at a blank line;
//   - follow an index that is out of range;
//   - ignore the faces' colours, and give a vertex the UV of the last face that used it.
#include "common/base/basics.h"
#include "common/base/suggest.h"
#include "common/model/import.h"
#include "common/model/survey.h"
#include "common/model/words.h"

#include <endian.h>
#include <stdlib.h>

typedef enum Role { ROLE_NONE, ROLE_PLAIN, ROLE_COLOR, ROLE_UV, ROLE_INDICES, ROLE_UV_LIST } Role;

typedef struct Type {
    const char *name, *sized_name;
    size_t size;
} Type;

static const Type TYPES[] = {
    {"uchar", "uint8", 1}, {"char", "int8", 1}, {"ushort", "uint16", 2}, {"short", "int16", 2},
    {"uint", "uint32", 4}, {"int", "int32", 4}, {"float", "float32", 4}, {"double", "float64", 8},
};

// What is drawn, with the names that Assimp knows it by.
static const struct {
    Role role;
    const char *names[4];
} PROPERTIES[] = {
    {ROLE_PLAIN, {"x"}},
    {ROLE_PLAIN, {"y"}},
    {ROLE_PLAIN, {"z"}},
    {ROLE_PLAIN, {"nx"}},
    {ROLE_PLAIN, {"ny"}},
    {ROLE_PLAIN, {"nz"}},
    {ROLE_UV, {"u", "s", "texture_u", "texture_s"}},
    {ROLE_UV, {"v", "t", "texture_v", "texture_t"}},
    {ROLE_COLOR, {"red", "r", "diffuse_red"}},
    {ROLE_COLOR, {"green", "g", "diffuse_green"}},
    {ROLE_COLOR, {"blue", "b", "diffuse_blue"}},
    {ROLE_INDICES, {"vertex_indices", "vertex_index"}},
    {ROLE_UV_LIST, {"texcoord"}},
};

typedef struct Property {
    const Type *type, *count_type; // the second for a list
    const char *name;
    Role role;
} Property;

typedef struct Element {
    const char *name;
    size_t count, first, end; // its properties
} Element;

// As the file has it: a word, or a few bytes.
typedef struct Value {
    const char *bytes;
    size_t size;
} Value;

typedef LIST(Value) Values;

typedef struct Ply {
    Import *import;
    char *at, *end;
    const char *format;
    bool ascii, big_endian;
    LIST(Element) elements;
    LIST(Property) properties;
    const Element *vertex, *face;
    // Where faces have colours or UVs, each corner becomes a vertex of its own.
    const Type *face_uvs;
    bool face_colors, vertex_colors;
    Values plain, corners, uvs; // of the row just read
    Text vertices, split, faces;
    LIST(size_t) row_ends; // where each row ends in `vertices`
    size_t split_count, face_count;
    Survey survey;
    bool moving;                 // the positions, to count from the import's origin
    char moved[3][NUMBER_BYTES]; // of the row just read
} Ply;

static const Type *find_type(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(TYPES); i++) {
        if (same_word(name, TYPES[i].name) || same_word(name, TYPES[i].sized_name)) {
            return &TYPES[i];
        }
    }
    return NULL;
}

static bool is_whole(const Type *type) {
    return type->name[0] != 'f' && type->name[0] != 'd';
}

static bool read_property(Ply *ply, char *line) {
    const char *word = next_word(&line);
    const bool list = word && same_word(word, "list");
    Property property = {.count_type = list ? find_type(next_word(&line)) : NULL};
    property.type = find_type(list ? next_word(&line) : word);
    const char *name = next_word(&line);
    if (!name || !property.type || ply->elements.count == 0 ||
        (list && !(property.count_type && is_whole(property.count_type)))) {
        return fail(ply->import->error, "the header has a property that cannot be read");
    }
    for (size_t i = 0; i < COUNT_OF(PROPERTIES); i++) {
        for (size_t k = 0; k < COUNT_OF(PROPERTIES[i].names) && PROPERTIES[i].names[k]; k++) {
            if (same_word(name, PROPERTIES[i].names[k]) &&
                list == (PROPERTIES[i].role >= ROLE_INDICES)) {
                property.role = PROPERTIES[i].role;
                property.name = PROPERTIES[i].names[0];
            }
        }
    }
    ply->elements.items[ply->elements.count - 1].end++;
    return list_push(&ply->properties, property) || fail_memory(ply->import->error);
}

static bool read_element(Ply *ply, char *line) {
    const char *name = next_word(&line), *count = next_word(&line);
    if (!name || !count || count[strspn(count, "0123456789")]) {
        return fail(ply->import->error, "the header has an element with no count");
    }
    const Element element = {name, strtoull(count, NULL, 10), ply->properties.count,
                             ply->properties.count};
    if (same_word(name, "tristrips") && element.count > 0) {
        return fail(ply->import->error, "triangle strips cannot be read; save it with faces");
    }
    return list_push(&ply->elements, element) || fail_memory(ply->import->error);
}

static bool read_header_line(Ply *ply, const char *keyword, char *line) {
    if (same_word(keyword, "element")) {
        return read_element(ply, line);
    }
    if (same_word(keyword, "property")) {
        return read_property(ply, line);
    }
    const char *word = next_word(&line);
    if (word && same_word(keyword, "format")) {
        ply->ascii = same_word(word, "ascii");
        ply->big_endian = same_word(word, "binary_big_endian");
        ply->format =
            ply->ascii ? "ascii" : (ply->big_endian ? "binary_big_endian" : "binary_little_endian");
        return same_word(word, ply->format) ||
               fail(ply->import->error, "unknown format \"%.40s\"", word);
    }
    if (word && same_word(keyword, "comment") && same_word(word, "TextureFile")) {
        const bool first = !ply->import->ply_texture;
        ply->import->ply_texture = rest_of_line(line);
        return first ||
               fail(ply->import->error, "a PLY model with several textures cannot be read");
    }
    return true;
}

static bool read_header(Ply *ply) {
    if (ply->at == ply->end || strncasecmp(ply->at, "ply", 3) != 0) {
        return fail(ply->import->error,
                    ply->at == ply->end ? "the file is empty" : "this is not a PLY model");
    }
    for (char *end; (end = memchr(ply->at, '\n', (size_t)(ply->end - ply->at)));) {
        char *line = ply->at;
        *end = '\0';
        ply->at = end + 1;
        const char *keyword = next_word(&line);
        if (keyword && same_word(keyword, "end_header")) {
            return ply->format || fail(ply->import->error, "the header gives no format");
        }
        if (keyword && !read_header_line(ply, keyword, line)) {
            return false;
        }
    }
    return fail(ply->import->error, "the file is cut short in its header");
}

// Finds the two elements that are drawn, and takes the role from each property that is not.
static bool choose_properties(Ply *ply) {
    for (size_t i = 0; i < ply->elements.count; i++) {
        const Element *element = &ply->elements.items[i];
        const bool vertex = !ply->vertex && same_word(element->name, "vertex");
        const bool face = !ply->face && same_word(element->name, "face") && element->count > 0;
        ply->vertex = vertex ? element : ply->vertex;
        ply->face = face ? element : ply->face;
        if (face && !ply->vertex) {
            return fail(ply->import->error, "the vertices must come before the faces");
        }
        for (Property *p = ply->properties.items + element->first;
             p < ply->properties.items + element->end; p++) {
            const bool color = p->role == ROLE_COLOR;
            const bool of_face = p->role == ROLE_INDICES || p->role == ROLE_UV_LIST ||
                                 (color && !ply->vertex_colors);
            p->role = (vertex && p->role < ROLE_INDICES) || (face && of_face) ? p->role : ROLE_NONE;
            ply->vertex_colors |= vertex && color;
            ply->face_colors |= face && p->role == ROLE_COLOR;
            ply->face_uvs = p->role == ROLE_UV_LIST ? p->type : ply->face_uvs;
        }
    }
    return (ply->vertex && ply->vertex->count > 0) ||
           fail(ply->import->error, "the model has no vertices");
}

static bool take_value(Ply *ply, const Type *type, Value *value) {
    char *word = ply->ascii ? next_word(&ply->at) : NULL;
    if (ply->ascii ? !word : type->size > (size_t)(ply->end - ply->at)) {
        return fail(ply->import->error, "the file is cut short");
    }
    if (!ply->ascii) {
        *value = (Value){ply->at, type->size};
        ply->at += type->size;
        return true;
    }
    const char *number = plain_number(word);
    *value = (Value){number, number ? strlen(number) : 0};
    return number || fail(ply->import->error, "\"%.40s\" is not a number", word);
}

// A negative number comes out too large for any use.
static uint64_t whole_value(const Ply *ply, Value value) {
    uint64_t whole = ply->ascii ? strtoull(value.bytes, NULL, 10) : 0;
    for (size_t i = 0; !ply->ascii && i < value.size; i++) {
        whole = whole << 8 | (uint8_t)value.bytes[ply->big_endian ? i : value.size - 1 - i];
    }
    return whole;
}

static bool read_row(Ply *ply, const Element *element) {
    ply->plain.count = ply->corners.count = ply->uvs.count = 0;
    for (size_t i = element->first; i < element->end; i++) {
        const Property *property = &ply->properties.items[i];
        Values *values = property->role == ROLE_INDICES
                             ? &ply->corners
                             : (property->role == ROLE_UV_LIST ? &ply->uvs : &ply->plain);
        Value value = {"", 0};
        if (property->count_type && !take_value(ply, property->count_type, &value)) {
            return false;
        }
        for (uint64_t left = property->count_type ? whole_value(ply, value) : 1; left > 0; left--) {
            if (!take_value(ply, property->type, &value)) {
                return false;
            }
            if (property->role != ROLE_NONE && !list_push(values, value)) {
                return fail_memory(ply->import->error);
            }
        }
    }
    return true;
}

static void put_values(const Ply *ply, Text *text, const Value *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text_add_bytes(text, values[i].bytes, values[i].size);
        text_add_bytes(text, " ", ply->ascii);
    }
}

static void put_whole(const Ply *ply, Text *text, size_t whole) {
    if (ply->ascii) {
        text_add_whole(text, whole);
        text_add_bytes(text, " ", 1);
    } else {
        const uint32_t bytes =
            ply->big_endian ? htobe32((uint32_t)whole) : htole32((uint32_t)whole);
        text_add_bytes(text, &bytes, sizeof bytes);
    }
}

static bool splits_corners(const Ply *ply) {
    return ply->face_colors || ply->face_uvs;
}

// 0, 1 or 2 for a coordinate that may be more exact than a float, and else 3.
static size_t exact_axis(const Ply *ply, const Property *property) {
    const bool exact = !is_whole(property->type) && (ply->ascii || property->type->size == 8);
    return exact && property->role == ROLE_PLAIN && !property->name[1]
               ? (size_t)(property->name[0] - 'x')
               : 3;
}

static double exact_value(const Ply *ply, Value value) {
    if (ply->ascii) {
        return number_value(value.bytes);
    }
    const uint64_t bits = whole_value(ply, value);
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static Value spell_exact(const Ply *ply, double real, char word[NUMBER_BYTES]) {
    if (ply->ascii) {
        const char *number = spell_number(word, real);
        return (Value){number, strlen(number)};
    }
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    bits = ply->big_endian ? htobe64(bits) : htole64(bits);
    return (Value){memcpy(word, &bits, sizeof bits), sizeof bits};
}

static void place_vertex(Ply *ply) {
    const Vector origin = ply->import->origin;
    const double from[3] = {origin.x, origin.y, origin.z};
    double point[3] = {0};
    size_t kept = 0;
    for (size_t i = ply->vertex->first; i < ply->vertex->end; i++) {
        const Property *property = &ply->properties.items[i];
        const size_t axis = exact_axis(ply, property);
        if (axis < 3) {
            Value *value = &ply->plain.items[kept];
            point[axis] = exact_value(ply, *value);
            if (ply->moving) {
                *value = spell_exact(ply, point[axis] - from[axis], ply->moved[axis]);
            }
        }
        kept += property->role != ROLE_NONE;
    }
    survey_add(&ply->survey, (Vector){point[0], point[1], point[2]});
}

static bool put_vertex(Ply *ply) {
    if (!ply->survey.near) {
        place_vertex(ply);
    }
    put_values(ply, &ply->vertices, ply->plain.items, ply->plain.count);
    text_add_bytes(&ply->vertices, "\n", ply->ascii && !splits_corners(ply));
    return !splits_corners(ply) || list_push(&ply->row_ends, ply->vertices.chars.count) ||
           fail_memory(ply->import->error);
}

static size_t split_corner(Ply *ply, size_t corner, size_t vertex) {
    const size_t start = vertex > 0 ? ply->row_ends.items[vertex - 1] : 0;
    const Value zero = ply->ascii
                           ? (Value){"0", 1}
                           : (Value){"\0\0\0\0\0\0\0", ply->face_uvs ? ply->face_uvs->size : 0};
    text_add_bytes(&ply->split, text_string(&ply->vertices) + start,
                   ply->row_ends.items[vertex] - start);
    put_values(ply, &ply->split, ply->plain.items, ply->plain.count);
    for (size_t i = 2 * corner; ply->face_uvs && i < 2 * corner + 2; i++) {
        put_values(ply, &ply->split, i < ply->uvs.count ? &ply->uvs.items[i] : &zero, 1);
    }
    text_add_bytes(&ply->split, "\n", ply->ascii);
    return ply->split_count++;
}

static bool put_face(Ply *ply) {
    if (ply->corners.count < 3) {
        return true;
    }
    put_whole(ply, &ply->faces, ply->corners.count);
    for (size_t i = 0; i < ply->corners.count; i++) {
        const uint64_t vertex = whole_value(ply, ply->corners.items[i]);
        if (vertex >= ply->vertex->count) {
            return fail(ply->import->error, "a face has the index %lld, but there are %zu vertices",
                        (long long)vertex, ply->vertex->count);
        }
        put_whole(ply, &ply->faces, splits_corners(ply) ? split_corner(ply, i, vertex) : vertex);
    }
    text_add_bytes(&ply->faces, "\n", ply->ascii);
    ply->face_count++;
    return true;
}

static bool read_body(Ply *ply) {
    for (const Element *element = ply->elements.items;
         element < ply->elements.items + ply->elements.count; element++) {
        if (element->first == element->end && element == ply->vertex) {
            return fail(ply->import->error, "the vertices have no properties");
        }
        for (size_t row = 0; element->first < element->end && row < element->count; row++) {
            if (!read_row(ply, element) || (element == ply->vertex && !put_vertex(ply)) ||
                (element == ply->face && !put_face(ply))) {
                return fail_in(ply->import->error, "%.40s %zu of %zu", element->name, row + 1,
                               element->count);
            }
        }
    }
    return !ply->face || ply->face_count > 0 ||
           fail(ply->import->error, "no face has three corners");
}

// Assimp takes the signed and the wide types of colour to have odd ranges.
static bool declare(const Ply *ply, const Element *element, Text *header) {
    for (size_t i = element->first; i < element->end; i++) {
        const Property *property = &ply->properties.items[i];
        const char *type = property->type->name;
        if (property->role == ROLE_COLOR && is_whole(property->type) &&
            strcmp(type, "ushort") != 0) {
            if (!ply->ascii && property->type->size > 1) {
                return fail(ply->import->error, "colours of type %s cannot be read", type);
            }
            type = "uchar";
        }
        if (property->role != ROLE_NONE && !property->count_type) {
            text_add(header, "property %s %s\n", type, property->name);
        }
    }
    return true;
}

static bool serve(Ply *ply) {
    Text whole = {0};
    const bool split = splits_corners(ply);
    text_add(&whole, "ply\nformat %s 1.0\nelement vertex %zu\n", ply->format,
             split ? ply->split_count : ply->vertex->count);
    const bool ok =
        declare(ply, ply->vertex, &whole) && (!split || declare(ply, ply->face, &whole));
    if (ply->face_uvs) {
        text_add(&whole, "property %s u\nproperty %s v\n", ply->face_uvs->name,
                 ply->face_uvs->name);
    }
    if (ply->face) {
        text_add(&whole, "element face %zu\nproperty list uint uint vertex_indices\n",
                 ply->face_count);
    }
    text_add(&whole, "end_header%s\n", ply->ascii ? "" : "\r");
    text_append(&whole, split ? &ply->split : &ply->vertices);
    text_append(&whole, &ply->faces);
    whole.failed |= ply->vertices.failed;
    if (!ok) {
        text_free(&whole);
    }
    return ok && import_serve_text(ply->import, "model.ply", &whole);
}

// With `moving` false, a file that lies far off is not served, but gives the import its origin.
static bool read_file(Import *import, bool moving) {
    Bytes bytes;
    if (!import_read(import, &bytes, import->path, false)) {
        return false;
    }
    // Text with a byte-order mark, or with the line ends of an old Mac.
    const bool odd_text =
        bytes.data[0] >= 0x80 ||
        (strncasecmp((char *)bytes.data, "ply\r", 4) == 0 && bytes.data[4] != '\n');
    if (odd_text && !import_read(import, &bytes, import->path, true)) {
        return false;
    }
    Ply ply = {import, (char *)bytes.data, (char *)bytes.data + bytes.size, .survey = EMPTY_SURVEY,
               .moving = moving};
    import->ply_texture = NULL;
    bool ok = read_header(&ply) && choose_properties(&ply) && read_body(&ply);
    if (ok && !moving && survey_is_far(&ply.survey)) {
        import->origin = box_center(&ply.survey.box);
    } else {
        ok = ok && serve(&ply);
    }
    free(ply.elements.items);
    free(ply.properties.items);
    free(ply.plain.items);
    free(ply.corners.items);
    free(ply.uvs.items);
    free(ply.row_ends.items);
    text_free(&ply.vertices);
    text_free(&ply.split);
    text_free(&ply.faces);
    return ok;
}

bool ply_prepare(Import *import) {
    return read_file(import, false) && (import->served.count > 0 || read_file(import, true));
}
