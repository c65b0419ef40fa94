#include "tests/faults/faults.h"

#include <errno.h>
#include <jansson.h>
#include <libdeflate.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic Fault armed;
static atomic_size_t calls, calls_spared;

static bool meets(Fault fault, int code) {
    const bool onwards = fault == FAULT_MEMORY && armed == FAULT_MEMORY_ONWARDS;
    if (armed != fault && !onwards) {
        return false;
    }
    const size_t call = calls++;
    const bool met = call == calls_spared || (onwards && call > calls_spared);
    errno = met ? code : errno;
    return met;
}

static bool no_memory(void) {
    return meets(FAULT_MEMORY, ENOMEM);
}

static bool no_thread(void) {
    return meets(FAULT_THREAD, EAGAIN);
}

static bool no_space(void) {
    return meets(FAULT_DISK, ENOSPC);
}

// NOLINTBEGIN: the linker chooses these names, and a macro's argument is a parameter list.
#define WRAP(type, name, parameters, arguments, fails, failure)                                    \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return fails() ? (failure) : __real_##name arguments;                                      \
    }

// clang-format off
WRAP(void *, malloc, (size_t size), (size), no_memory, NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), no_memory, NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), no_memory, NULL)
WRAP(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size), no_memory, NULL)
WRAP(int, posix_memalign, (void **to, size_t step, size_t size), (to, step, size), no_memory, ENOMEM)
WRAP(char *, strdup, (const char *text), (text), no_memory, NULL)
WRAP(int, vasprintf, (char **to, const char *format, va_list list), (to, format, list), no_memory, -1)
WRAP(FILE *, fdopen, (int file, const char *mode), (file, mode), no_memory, NULL)
WRAP(void *, tsearch, (const void *key, void **root, __compar_fn_t order), (key, root, order), no_memory, NULL)
WRAP(int, pthread_create, (pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *), void *data), (thread, how, run, data), no_thread, EAGAIN)
WRAP(pid_t, fork, (void), (), no_thread, -1)
WRAP(int, rename, (const char *from, const char *to), (from, to), no_space, -1)
WRAP(int, linkat, (int a, const char *from, int b, const char *to, int flags), (a, from, b, to, flags), no_space, -1)
// clang-format on

int __wrap_asprintf(char **to, const char *format, ...) {
    va_list list;
    va_start(list, format);
    const int length = __wrap_vasprintf(to, format, list);
    va_end(list);
    return length;
}

// A full disk often shows only when the buffer is written out.
int __real_fflush(FILE *stream);
int __wrap_fflush(FILE *stream) {
    const int result = __real_fflush(stream);
    return no_space() ? EOF : result;
}

int __real_fclose(FILE *stream);
int __wrap_fclose(FILE *stream) {
    const int result = __real_fclose(stream);
    return no_space() ? EOF : result;
}

size_t __real_fwrite(const void *data, size_t size, size_t count, FILE *stream);
size_t __wrap_fwrite(const void *data, size_t size, size_t count, FILE *stream) {
    if (meets(FAULT_KILL, 0)) {
        __real_fwrite(data, 1, size * count / 2, stream);
        fflush(stream);
        raise(SIGKILL);
    }
    return __real_fwrite(data, size, count, stream);
}
// NOLINTEND

static void *allocate_json(size_t size) {
    const bool fails =
        armed == FAULT_MEMORY_ONWARDS ? no_memory() : meets(FAULT_JSON_MEMORY, ENOMEM);
    return fails ? NULL : __real_malloc(size);
}

void fault_arm(Fault fault, size_t spared) {
    json_set_alloc_funcs(allocate_json, free);
    libdeflate_set_memory_allocator(__wrap_malloc, free);
    calls = 0;
    calls_spared = spared;
    armed = fault;
}

bool fault_disarm(void) {
    armed = FAULT_NONE;
    return calls > calls_spared;
}
