#include "common/file/output.h"

#include "common/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_TEMPORARIES = 1000 };

// Reports errno, and closes the output.
static bool fail_writing(Output *output, rast_error *error) {
    const char *name = strcmp(output->path, "-") == 0 ? "standard output" : output->path;
    error_set(error, errno == ENOMEM ? RAST_ERROR_MEMORY : RAST_ERROR_IO, "%s: cannot write: %s",
              name, errno == EPIPE ? "the reader has closed the pipe" : strerror(errno));
    output_discard(output);
    return false;
}

// `name` in the folder that `path` is in.
static char *sibling(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash + 1 - path) : 0;
    char *joined;
    return asprintf(&joined, "%.*s%s", folder, path, name) < 0 ? NULL : joined;
}

char *output_destination(const char *path) {
    char *current = strdup(path);
    for (int links = 0; current && links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(current, link, sizeof link - 1);
        if (length < 0) {
            return current;
        }
        link[length] = 0;
        char *next = sibling(current, link);
        free(current);
        current = next;
    }
    errno = current ? ELOOP : ENOMEM;
    free(current);
    return NULL;
}

// A failure here shows when the file is opened.
static void make_folders_above(char *path) {
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0777);
        *slash = '/';
    }
}

// Gives the nameless file a name, or else makes a new file of that name. Returns its descriptor.
static int take_name(const Output *output, const char *path) {
    if (!output->nameless) {
        return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(output->stream));
    return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) ? -1 : fileno(output->stream);
}

// Unlike mkstemp, this gives the file the permissions that the umask allows. The output's address
// tells apart those that one process has open.
static int take_temporary_name(Output *output) {
    for (int attempt = 0; attempt < MAX_TEMPORARIES; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".rastrum-%d-%p-%d.tmp", getpid(), (void *)output, attempt);
        char *path = sibling(output->destination, name);
        const int file = path ? take_name(output, path) : -1;
        if (file >= 0) {
            output->temporary = path;
            return file;
        }
        free(path);
        if (errno != EEXIST) {
            return -1;
        }
    }
    return -1;
}

// A file with no name vanishes with the process, however that ends. Not every file system has
// them, and naming one later needs /proc.
static int create_temporary(Output *output) {
    char *folder = sibling(output->destination, ".");
    if (!folder) {
        return -1;
    }
    if (access(folder, F_OK) != 0) {
        make_folders_above(output->destination);
    }
    const int file = access("/proc/self/fd", F_OK) == 0
                         ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                         : -1;
    free(folder);
    output->nameless = file >= 0;
    return output->nameless ? file : take_temporary_name(output);
}

static bool is_standard_output(const struct stat *file) {
    struct stat out;
    return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev &&
           out.st_ino == file->st_ino;
}

static int open_descriptor(Output *output) {
    struct stat old;
    const bool exists = stat(output->path, &old) == 0;
    // /dev/stdout may lead to a regular file, which the shell has opened and may be appending to.
    if (strcmp(output->path, "-") == 0 || (exists && is_standard_output(&old))) {
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    }
    // A file with no name left, reached through /dev/fd, cannot be renamed over.
    if (exists && (!S_ISREG(old.st_mode) || old.st_nlink == 0)) {
        return open(output->path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    }
    // Renaming would get round a file's being read-only.
    if (exists && access(output->path, W_OK) != 0) {
        return -1;
    }
    output->destination = output_destination(output->path);
    const int file = output->destination ? create_temporary(output) : -1;
    if (file >= 0 && exists) {
        fchmod(file, old.st_mode & 0777);
    }
    return file;
}

bool output_open(Output *output, const char *path, rast_error *error) {
    *output = (Output){.path = path};
    const int file = open_descriptor(output);
    if (file < 0) {
        return fail_writing(output, error);
    }
    output->stream = fdopen(file, "wb");
    if (!output->stream) {
        close(file);
        return fail_writing(output, error);
    }
    return true;
}

bool output_write(Output *output, const void *data, size_t size, rast_error *error) {
    return size == 0 || fwrite(data, size, 1, output->stream) == 1 || fail_writing(output, error);
}

static bool close_stream(Output *output, rast_error *error) {
    FILE *stream = output->stream;
    if (!stream) {
        return true;
    }
    output->stream = NULL;
    const bool failed_earlier = ferror(stream);
    return (fclose(stream) == 0 && !failed_earlier) || fail_writing(output, error);
}

bool output_finish(Output *output, rast_error *error) {
    if (!output->nameless) {
        return close_stream(output, error);
    }
    return (fflush(output->stream) == 0 && !ferror(output->stream)) || fail_writing(output, error);
}

bool output_commit(Output *output, rast_error *error) {
    if (!output_finish(output, error)) {
        return false;
    }
    // A link cannot replace a file, so a nameless one goes by way of a temporary name too.
    if (output->nameless && take_temporary_name(output) < 0) {
        return fail_writing(output, error);
    }
    if (!close_stream(output, error)) {
        return false;
    }
    if (output->temporary && rename(output->temporary, output->destination) != 0) {
        return fail_writing(output, error);
    }
    free(output->temporary);
    output->temporary = NULL;
    output_discard(output);
    return true;
}

void output_discard(Output *output) {
    if (output->stream) {
        fclose(output->stream);
    }
    if (output->temporary) {
        unlink(output->temporary);
    }
    free(output->temporary);
    free(output->destination);
    *output = (Output){.path = output->path};
}

bool file_write(const char *path, const void *data, size_t size, rast_error *error) {
    Output output;
    return output_open(&output, path, error) && output_write(&output, data, size, error) &&
           output_commit(&output, error);
}
