// A suite's results in the XML that CI services read.
#include "cli/suite.h"

#include "common/file/output.h"

// XML has no way to write most control characters, U+FFFE or U+FFFF, even as references.
static bool put_text(FILE *stream, const char *text) {
    json_t *valid = json_text(text);
    for (const char *at = json_string_value(valid); at && *at; at++) {
        if (strchr("<>&\"'\t\n\r", *at)) {
            fprintf(stream, "&#%d;", *at);
        } else if ((uint8_t)*at < ' ') {
            fprintf(stream, "\\x%02x", *at);
        } else if (!strncmp(at, "\xef\xbf\xbe", 3) || !strncmp(at, "\xef\xbf\xbf", 3)) {
            fputc('?', stream);
            at += 2;
        } else {
            fputc(*at, stream);
        }
    }
    const bool ok = valid != NULL;
    json_decref(valid);
    return ok;
}

// NULL for an outcome that is a pass.
static const char *element_for(Outcome outcome) {
    static const char *const ELEMENTS[OUTCOME_COUNT] = {[OUTCOME_ERROR] = "error",
                                                        [OUTCOME_FAILED] = "failure",
                                                        [OUTCOME_MISSING] = "failure",
                                                        [OUTCOME_SKIPPED] = "skipped"};
    return ELEMENTS[outcome];
}

static bool put_case(FILE *stream, const Result *result) {
    fputs("    <testcase classname=\"rastrum\" name=\"", stream);
    bool ok = put_text(stream, text_string(&result->name));
    const char *element = element_for(result->outcome);
    fprintf(stream, "\" time=\"%.3f\"%s>\n", result->seconds, element ? "" : "/");
    if (element) {
        fprintf(stream, "      <%s message=\"", element);
        ok &= put_text(stream, text_string(&result->summary));
        fputs("\">", stream);
        ok &= put_text(stream, text_string(&result->changes));
        fputs(result->command.chars.count ? "To approve: " : "", stream);
        ok &= put_text(stream, text_string(&result->command));
        fprintf(stream, "</%s>\n    </testcase>\n", element);
    }
    return ok;
}

bool junit_write(const Suite *suite, const char *path, rast_error *error) {
    size_t counts[OUTCOME_COUNT] = {0};
    double seconds = 0;
    for (size_t i = 0; i < suite->count; i++) {
        counts[suite->results[i].outcome]++;
        seconds += suite->results[i].seconds;
    }
    Output output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    FILE *stream = output.stream;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"", stream);
    bool ok = put_text(stream, suite->title);
    fprintf(stream,
            "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
            suite->count, counts[OUTCOME_FAILED] + counts[OUTCOME_MISSING], counts[OUTCOME_ERROR],
            counts[OUTCOME_SKIPPED], seconds);
    for (size_t i = 0; i < suite->count; i++) {
        ok &= put_case(stream, &suite->results[i]);
    }
    fputs("  </testsuite>\n</testsuites>\n", stream);
    if (!ok) {
        output_discard(&output);
        return fail_memory(error);
    }
    return output_commit(&output, error);
}
