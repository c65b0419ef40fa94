#include "cli/jobs.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Running {
    pid_t process;
    int output; // a file in memory, which unlike a pipe never makes the job wait
    size_t index;
} Running;

static bool start_job(Running *running, Job *job, void *data, rast_error *error) {
    running->output = memfd_create("job", MFD_CLOEXEC);
    running->process = running->output >= 0 ? fork() : -1;
    if (running->process == 0) {
        _exit(dup2(running->output, STDERR_FILENO) < 0 ? EXIT_BAD_INPUT
                                                       : (int)job(data, running->index));
    }
    if (running->process < 0) {
        error_set(error, RAST_ERROR_MEMORY, "cannot start a process: %s", strerror(errno));
        close(running->output);
    }
    return running->process > 0;
}

static bool finish_job(const Running *running, int status, JobDone *done, void *data,
                       rast_error *error) {
    JobResult result = {WIFEXITED(status) ? (ExitStatus)WEXITSTATUS(status) : EXIT_BAD_INPUT,
                        WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                        {0}};
    const off_t size = lseek(running->output, 0, SEEK_END);
    result.output = (Bytes){size >= 0 ? calloc((size_t)size + 1, 1) : NULL, (size_t)size};
    const bool ok = result.output.data && pread(running->output, result.output.data,
                                                result.output.size, 0) == size
                        ? done(data, running->index, &result, error)
                        : fail_memory(error);
    free(result.output.data);
    return ok;
}

bool jobs_run(size_t count, size_t at_once, Job *job, JobDone *done, void *data,
              rast_error *error) {
    Running running[RAST_MAX_THREADS];
    size_t active = 0, next = 0;
    bool ok = true;
    signal(SIGCHLD, SIG_DFL); // if it came ignored, no status could be had
    while (active > 0 || (ok && next < count)) {
        if (ok && next < count && active < at_once && active < RAST_MAX_THREADS) {
            running[active].index = next++;
            ok = start_job(&running[active], job, data, error);
            active += ok;
            continue;
        }
        int status;
        const pid_t ended = wait(&status);
        for (size_t i = 0; i < active; i++) {
            if (running[i].process == ended) {
                ok = ok && finish_job(&running[i], status, done, data, error);
                close(running[i].output);
                running[i] = running[--active];
                break;
            }
        }
    }
    return ok;
}
