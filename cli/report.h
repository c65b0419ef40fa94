// The HTML report of `test`, `diff` and `parity`: an index.html that needs no server or network.
// All strings are plain text, whoever wrote them, and nothing is borrowed past a call.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "common/compare/picture.h"

typedef struct Report Report;

// In the order in which the report lists them.
typedef enum Outcome {
    OUTCOME_ERROR, // could not be compared: a broken scene or image
    OUTCOME_FAILED,
    OUTCOME_MISSING, // one side has no picture
    OUTCOME_SKIPPED,
    OUTCOME_UPDATED,
    OUTCOME_PASSED,
    OUTCOME_COUNT,
} Outcome;

const char *outcome_name(Outcome outcome); // "error", "failed" and so on

// A colour of the heat map, and a line of its legend.
typedef struct ReportCause {
    const char *name, *meaning;
    uint32_t color; // 0xRRGGBB
} ReportCause;

typedef struct ReportDesc {
    const char *folder; // made if need be
    const char *title;
    const char *subtitle;                      // optional: what drew, such as the driver's name
    const char *expected_label, *actual_label; // default: "expected" and "actual"
    const ReportCause *causes;                 // optional
    size_t cause_count;                        // at most 255
} ReportDesc;

// Only `name` and `outcome` are required. Leave out the pictures of a case with nothing to see.
typedef struct ReportCase {
    const char *name; // cases with the same outcome are listed by name
    Outcome outcome;
    const char *summary; // one line: the counts, the error, or the reason for a skip
    const char *details; // lines that end in '\n': one for each entity involved
    Picture expected, actual;
    // The third picture is one of these two. `difference` is RGBA, as from difference_paint.
    // `causes` has a byte a pixel: 0 for none, or 1 + an index into the report's causes. The report
    // paints the heat map from it, and counts each cause for the case and for the whole run. The
    // counts need only the size of `expected`, not its pixels.
    const uint8_t *difference;
    const uint8_t *causes;
    const char *command;       // a shell command to copy; quote its words with text_add_shell_word
    const char *command_label; // default: "To approve this change"
} ReportCase;

Report *report_create(const ReportDesc *desc, rast_error *error);
void report_destroy(Report *report); // accepts NULL

// Any thread may call these, and a NULL report ignores them. report_write reports their failure.
void report_add(Report *report, const ReportCase *entry);
void report_note(Report *report, const char *text); // a remark on the whole run

// Writes index.html. Accepts NULL.
bool report_write(Report *report, rast_error *error);

#endif
