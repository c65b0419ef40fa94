#include "common/scene/document.h"

#include "common/base/error.h"
#include "common/file/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// jansson says what it expected. For the slips that people often make, this says what is wrong.
// The parser stopped just after the token that it could not take.
static const char *likely_cause(const json_error_t *fault, const char *text, size_t end) {
    if (json_error_code(fault) == json_error_invalid_utf8) {
        return "the file is not UTF-8; save it as UTF-8";
    }
    if (json_error_code(fault) == json_error_premature_end_of_input) {
        return end <= strspn(text, " \t\n") ? "the file is empty" : "the file is cut short";
    }
    if (json_error_code(fault) == json_error_null_character) {
        return "text cannot hold \\u0000";
    }
    if (strstr(fault->text, "invalid escape")) {
        return "a backslash must be written twice in JSON; in a path, use /";
    }
    if (strstr(fault->text, "near 'NaN'") || strstr(fault->text, "near 'Infinity'") ||
        strncmp(text + end, "Infinity", strlen("Infinity")) == 0) { // after a minus sign
        return "JSON has no NaN or Infinity; write \"nan\", \"inf\" or \"-inf\", in quotes";
    }
    const char *last = end > 0 ? text + end - 1 : "";
    if (*last == '/' || *last == '#') {
        return "JSON does not allow comments";
    }
    if (*last == '\'') {
        return "JSON takes double quotes only";
    }
    if (*last == ']' || *last == '}') {
        while (last > text && strchr(" \t\n", last[-1])) {
            last--;
        }
        return last > text && last[-1] == ',' ? "JSON does not allow a trailing comma" : NULL;
    }
    return NULL;
}

json_t *document_load(const char *path, rast_error *error) {
    Bytes text;
    if (!file_read_text(&text, path, MAX_SCENE_FILE_BYTES, error)) {
        return NULL;
    }
    json_error_t fault;
    errno = 0;
    json_t *document = json_loadb((const char *)text.data, text.size,
                                  JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (!document) {
        const char *cause = likely_cause(&fault, (const char *)text.data, (size_t)fault.position);
        // When an allocation fails, jansson leaves no message or blames the text.
        if (fault.text[0] && errno != ENOMEM) {
            error_set(error, RAST_ERROR_INPUT, "%s: line %d, column %d: %s", path, fault.line,
                      fault.column, cause ? cause : fault.text);
        } else {
            error_set(error, RAST_ERROR_MEMORY, "%s: out of memory", path);
        }
    }
    free(text.data);
    return document;
}
