// One scene's parity, as text, as JSON and as a part of the HTML report.
#ifndef CLI_PARITY_OUTPUT_H
#define CLI_PARITY_OUTPUT_H

#include "cli/report.h"
#include "common/base/text.h"
#include "common/parity/parity.h"

#include <jansson.h>
#include <rastrum/scene.h>

typedef struct Verdict {
    const char *path;
    rast_number time; // if it is not the scene's own
    Outcome outcome;
    const char *reason;      // for a skip or an error; else NULL, and these are set:
    const rast_scene *scene; // for the entities' names
    const Parity *parity;
} Verdict;

Report *parity_report_create(const char *folder, const char *driver, rast_error *error);
bool verdict_report(const Verdict *verdict, Report *report, rast_error *error);

// `detailed` lists the entities of a scene that passed, too.
void verdict_print(const Verdict *verdict, bool detailed);
json_t *verdict_json(const Verdict *verdict);

// "15 of 4096 pixels differ: 12 edge tie, 3 unexplained"
void describe_counts(Text *text, const size_t counts[CAUSE_COUNT]);
json_t *causes_json(const size_t counts[CAUSE_COUNT]);
size_t differing_pixels(const size_t counts[CAUSE_COUNT]);

#endif
