// Loads Assimp, and has it read from memory. It opens no file itself, so all that it reads is
// known.
#include "common/base/basics.h"
#include "common/base/library.h"
#include "common/model/import.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/version.h>
#include <pthread.h>
#include <stdlib.h>

#define QUOTED(text) #text
#define ASSIMP_LIBRARY(major) "libassimp.so." QUOTED(major)

#define ASSIMP_FUNCTIONS(X)                                                                        \
    X(ai, GetVersionMinor)                                                                         \
    X(ai, ImportFileEx)                                                                            \
    X(ai, GetErrorString)                                                                          \
    X(ai, ReleaseImport)

typedef struct Assimp {
    ASSIMP_FUNCTIONS(LIBRARY_POINTER)
} Assimp;

typedef struct OpenFile {
    struct aiFile file;
    Bytes bytes;
    size_t at;
} OpenFile;

typedef struct FileSystem {
    struct aiFileIO io;
    Import *import;
    const char *missing; // the first file that was asked for and is not there
    bool failed;
} FileSystem;

// Assimp's C API keeps its last error in one string for the whole process.
static pthread_mutex_t assimp_lock = PTHREAD_MUTEX_INITIALIZER;

static bool load_assimp(Assimp *assimp, rast_error *error) {
    const char *fault =
        library_load(ASSIMP_LIBRARY(ASSIMP_MAJOR), LIBRARY_NAMES(ASSIMP_FUNCTIONS), assimp);
    if (!fault && assimp->GetVersionMinor() != ASSIMP_MINOR) {
        fault = "another version is installed";
    }
    return !fault || fail_as(error, RAST_ERROR_UNAVAILABLE,
                             "reading a model needs Assimp %d.%d: install libassimp%d (%s)",
                             ASSIMP_MAJOR, ASSIMP_MINOR, ASSIMP_MAJOR, fault);
}

bool model_importer_load(rast_error *error) {
    Assimp assimp;
    return load_assimp(&assimp, error);
}

static size_t read_bytes(struct aiFile *file, char *to, size_t size, size_t count) {
    OpenFile *open = (OpenFile *)file;
    count = size ? min_size(count, (open->bytes.size - open->at) / size) : 0;
    if (count > 0) {
        memcpy(to, open->bytes.data + open->at, count * size);
    }
    open->at += count * size;
    return count;
}

static size_t tell_place(struct aiFile *file) {
    return ((const OpenFile *)file)->at;
}

static size_t tell_size(struct aiFile *file) {
    return ((const OpenFile *)file)->bytes.size;
}

// A step back comes as a huge offset, which wraps round.
static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    OpenFile *open = (OpenFile *)file;
    const size_t from = origin == aiOrigin_CUR ? open->at : open->bytes.size;
    const size_t at = origin == aiOrigin_SET ? offset : from + offset;
    if (at > open->bytes.size) {
        return aiReturn_FAILURE;
    }
    open->at = at;
    return aiReturn_SUCCESS;
}

// Only a format that was not prepared reads from the disk.
static const Served *find_served(FileSystem *system, const char *name) {
    Import *import = system->import;
    for (size_t i = 0; i < import->served.count; i++) {
        if (strcmp(import->served.items[i].name, name) == 0) {
            return &import->served.items[i];
        }
    }
    if (import->format != FORMAT_OTHER || system->failed) {
        return NULL;
    }
    if (!is_file(name)) {
        system->missing = system->missing ? system->missing : import_format(import, "%s", name);
        return NULL;
    }
    Bytes bytes;
    system->failed = !import_read(import, &bytes, name, false) || !import_add_file(import, name) ||
                     !import_serve(import, import_format(import, "%s", name), bytes);
    return system->failed ? NULL : &import->served.items[import->served.count - 1];
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    FileSystem *system = (FileSystem *)io;
    const Served *served = mode[0] == 'r' ? find_served(system, name) : NULL;
    OpenFile *open = served ? malloc(sizeof *open) : NULL;
    if (open) {
        *open = (OpenFile){.file = {.ReadProc = read_bytes,
                                    .TellProc = tell_place,
                                    .FileSizeProc = tell_size,
                                    .SeekProc = seek},
                           .bytes = served->bytes};
    } else if (served) {
        system->failed = !fail_memory(system->import->error);
    }
    return (struct aiFile *)open;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    free(file);
}

bool assimp_read(Import *import) {
    Assimp assimp;
    if (!load_assimp(&assimp, import->error)) {
        return false;
    }
    // Its validation is left out, since that refuses a model for faults in what is not drawn.
    const unsigned steps =
        import->format == FORMAT_OTHER ? aiProcess_GenUVCoords | aiProcess_TransformUVCoords : 0;
    FileSystem system = {.io = {.OpenProc = open_file, .CloseProc = close_file}, .import = import};
    pthread_mutex_lock(&assimp_lock);
    import->scene = assimp.ImportFileEx(import->served.items[0].name, steps, &system.io);
    if (!import->scene && !system.failed) {
        error_set(import->error, RAST_ERROR_INPUT, "cannot read the model: %s",
                  assimp.GetErrorString());
    }
    pthread_mutex_unlock(&assimp_lock);
    return import->scene && !system.failed &&
           (!system.missing || import_warn(import, "%s is missing", system.missing));
}

void assimp_release(Import *import) {
    Assimp assimp;
    if (import->scene && load_assimp(&assimp, NULL)) {
        assimp.ReleaseImport(import->scene);
    }
}
