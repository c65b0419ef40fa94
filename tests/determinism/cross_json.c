// The calls that the scene reader makes to jansson, for the cross build. A distribution's cross
// compiler comes with no libraries but libc, and Debian and Ubuntu offer the rest in different
// ways.
//
// It only ever reads scenes that the real jansson has accepted, so it checks nothing, frees nothing
// and takes no care over speed. A mistake here shows as a different picture.
#include <jansson.h>

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Node Node;

typedef struct Member {
    Node *value;
    struct Member *next;
    char key[];
} Member;

struct Node {
    json_t json;
    double number;
    char *string;
    size_t count;
    Node **items;
    Member *members;
};

static void *must(void *memory) {
    if (!memory) {
        abort();
    }
    return memory;
}

static Node *new_node(json_type type) {
    Node *node = must(calloc(1, sizeof *node));
    node->json = (json_t){type, SIZE_MAX}; // jansson's mark for a value that is never freed
    return node;
}

// An empty node, if the value is NULL or of another type.
static const Node *as(const json_t *json, json_type type) {
    static const Node NOTHING;
    return json && json->type == type ? (const Node *)json : &NOTHING;
}

static char *parse_string(const char **at) {
    const char *from = *at + 1, *end = from;
    while (*end != '"') {
        end += *end == '\\' ? 2 : 1;
    }
    char *string = must(calloc((size_t)(end - from) + 1, 1));
    for (char *to = string; from < end; from++) {
        static const char LETTERS[] = "bfnrt\"\\/", MEANINGS[] = "\b\f\n\r\t\"\\/";
        if (*from == '\\') { // write a golden scene's text as UTF-8, not as \u escapes
            *to++ = MEANINGS[(const char *)must(strchr(LETTERS, *++from)) - LETTERS];
        } else {
            *to++ = *from;
        }
    }
    *at = end + 1;
    return string;
}

static char next_token(const char **at) {
    *at += strspn(*at, " \t\r\n,:");
    return **at;
}

static Node *parse_value(const char **at);

static Node *parse_array(const char **at) {
    Node *array = new_node(JSON_ARRAY);
    for (++*at; next_token(at) != ']'; array->count++) {
        array->items = must(reallocarray(array->items, array->count + 1, sizeof *array->items));
        array->items[array->count] = parse_value(at);
    }
    ++*at;
    return array;
}

static Node *parse_object(const char **at) {
    Node *object = new_node(JSON_OBJECT);
    for (++*at; next_token(at) != '}';) {
        char *key = parse_string(at);
        json_object_set_new(&object->json, key, &parse_value(at)->json);
        free(key);
    }
    ++*at;
    return object;
}

static Node *parse_value(const char **at) {
    const char first = next_token(at);
    if (first == '[' || first == '{') {
        return first == '[' ? parse_array(at) : parse_object(at);
    }
    if (first == 't' || first == 'f' || first == 'n') {
        *at += first == 'f' ? strlen("false") : strlen("true");
        return new_node(first == 't' ? JSON_TRUE : first == 'f' ? JSON_FALSE : JSON_NULL);
    }
    Node *node = new_node(first == '"' ? JSON_STRING : JSON_REAL);
    if (first == '"') {
        node->string = parse_string(at);
    } else {
        node->number = strtod(*at, (char **)at);
    }
    return node;
}

// As with JSON_DECODE_INT_AS_REAL.
json_t *json_loadb(const char *buffer, size_t buflen, size_t flags, json_error_t *error) {
    (void)buflen, (void)flags, (void)error;
    return &parse_value(&buffer)->json;
}

// Only a number, which jansson always writes with a point or an exponent.
size_t json_dumpb(const json_t *json, char *buffer, size_t size, size_t flags) {
    (void)flags;
    char digits[32];
    snprintf(digits, sizeof digits, "%.17g", json_number_value(json));
    return (size_t)snprintf(buffer, size, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

void json_delete(json_t *json) {
    (void)json;
}

json_t *json_object(void) {
    return &new_node(JSON_OBJECT)->json;
}

json_t *json_integer(json_int_t value) {
    Node *node = new_node(JSON_INTEGER);
    node->number = (double)value;
    return &node->json;
}

json_int_t json_integer_value(const json_t *integer) {
    return (json_int_t)as(integer, JSON_INTEGER)->number;
}

double json_number_value(const json_t *json) {
    return as(json, JSON_REAL)->number;
}

const char *json_string_value(const json_t *string) {
    return as(string, JSON_STRING)->string;
}

size_t json_array_size(const json_t *array) {
    return as(array, JSON_ARRAY)->count;
}

json_t *json_array_get(const json_t *array, size_t index) {
    return index < json_array_size(array) ? &((const Node *)array)->items[index]->json : NULL;
}

size_t json_object_size(const json_t *object) {
    return as(object, JSON_OBJECT)->count;
}

json_t *json_object_get(const json_t *object, const char *key) {
    for (const Member *member = as(object, JSON_OBJECT)->members; member; member = member->next) {
        if (strcmp(member->key, key) == 0) {
            return &member->value->json;
        }
    }
    return NULL;
}

int json_object_set_new(json_t *object, const char *key, json_t *value) {
    Member **link = &((Node *)object)->members;
    while (*link && strcmp((*link)->key, key) != 0) {
        link = &(*link)->next;
    }
    if (!*link) {
        *link = must(calloc(1, sizeof(Member) + strlen(key) + 1));
        memcpy((*link)->key, key, strlen(key));
        ((Node *)object)->count++;
    }
    (*link)->value = (Node *)value;
    return 0;
}

void *json_object_iter(json_t *object) {
    return as(object, JSON_OBJECT)->members;
}

void *json_object_iter_next(json_t *object, void *iter) {
    (void)object;
    return ((Member *)iter)->next;
}

void *json_object_key_to_iter(const char *key) {
    return (char *)key - offsetof(Member, key);
}

const char *json_object_iter_key(void *iter) {
    return iter ? ((Member *)iter)->key : NULL;
}

json_t *json_object_iter_value(void *iter) {
    return &((Member *)iter)->value->json;
}
