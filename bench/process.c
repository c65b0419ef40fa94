#include "bench/process.h"

#include "bench/load.h"
#include "common/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void need_call(bool ok, const char *path) {
    rast_error error;
    need(ok || fail_as(&error, RAST_ERROR_IO, "%s: %s", path, strerror(errno)), &error);
}

Path path_in(const Path *folder, const char *format, ...) {
    char name[NAME_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    Path path;
    errno = ENAMETOOLONG;
    need_call(snprintf(path.text, PATH_MAX, "%s/%s", folder->text, name) < PATH_MAX, folder->text);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(int status, void *path) {
    (void)status;
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(path);
}

Path scratch_create(void) {
    const char *given = getenv("TMPDIR");
    Path parent;
    snprintf(parent.text, sizeof parent.text, "%s", given && *given ? given : "/tmp");
    Path folder = path_in(&parent, "rastrum-bench-XXXXXX");
    need_call(mkdtemp(folder.text) != NULL, parent.text);
    on_exit(remove_scratch, need_made(strdup(folder.text), NULL));
    return folder;
}

Path own_program(void) {
    Path path;
    need_call(realpath("/proc/self/exe", path.text) != NULL, "/proc/self/exe");
    return path;
}

Path rastrum_program(void) {
    Path folder = own_program();
    *strrchr(folder.text, '/') = '\0';
    return path_in(&folder, "rastrum");
}

bool process_run(void *data, rast_error *error) {
    const Process *process = data;
    const char *const *words = process->words;
    posix_spawn_file_actions_t actions;
    need(posix_spawn_file_actions_init(&actions) == 0 &&
             posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO,
                                              process->output ? process->output : "/dev/null",
                                              O_WRONLY | O_CREAT | O_TRUNC, 0600) == 0,
         NULL);
    pid_t child;
    int status = 0;
    const int fault = posix_spawn(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (fault || waitpid(child, &status, 0) < 0) {
        return fail_as(error, RAST_ERROR_IO, "%s: %s", words[0], strerror(fault ? fault : errno));
    }
    return (WIFEXITED(status) && WEXITSTATUS(status) == process->status) ||
           fail(error, "'%s %s' did not exit with status %d", words[0], words[1], process->status);
}
