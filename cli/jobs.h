// Runs jobs side by side, each in a process of its own, so that one which crashes in a library
// stops no other. Call it before starting any thread.
#ifndef CLI_JOBS_H
#define CLI_JOBS_H

#include "cli/messages.h"
#include "common/file/file.h"

typedef struct JobResult {
    ExitStatus status;
    int signal;   // that ended it, or 0
    Bytes output; // what it wrote to standard error; a zero byte follows
} JobResult;

// Runs in the new process.
typedef ExitStatus Job(void *data, size_t index);

// Runs in the caller's, as each job ends. Returning false starts no more.
typedef bool JobDone(void *data, size_t index, const JobResult *result, rast_error *error);

bool jobs_run(size_t count, size_t at_once, Job *job, JobDone *done, void *data, rast_error *error);

#endif
