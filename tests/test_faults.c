// Each command is run again and again, with a fault at its first allocation, then its second, and
// so on. Every run must either do just what a clean one does, or fail and say why. Either way each
// file is whole, old or new, and none is left over. Under `make asan` a leak fails too.
#include "cli/commands.h"
#include "cli/walk.h"
#include "tests/faults/faults.h"
#include "tests/support/command.h"
#include "tests/support/scenes.h"

#include <dirent.h>
#include <fcntl.h>
#include <getopt.h>
#include <rastrum/capture.h>
#include <rastrum/golden.h>
#include <rastrum/image.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_FILES = 32, MOST_WORDS = 24 };

// All the files below the working directory.
typedef struct Files {
    Paths paths;
    Bytes contents[MOST_FILES];
} Files;

typedef struct Ending {
    int status;
    char out[4096], err[4096];
    bool met_fault;
    Files files;
} Ending;

// Unlike walk_folder, this sees hidden files, which temporary ones are.
static void add_files(Paths *paths, const char *folder) {
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name, *path = text_of("%s/%s", folder, name);
        if (!is_folder(path)) {
            assert_true(paths_add(paths, path));
        } else if (name[strspn(name, ".")]) {
            add_files(paths, path);
        }
    }
    closedir(listing);
}

static Files read_files(void) {
    Files files = {0};
    add_files(&files.paths, ".");
    paths_sort(&files.paths);
    assert_in_range(files.paths.count, 0, MOST_FILES);
    for (size_t i = 0; i < files.paths.count; i++) {
        assert_true(file_read(&files.contents[i], files.paths.items[i], SIZE_MAX, NULL));
    }
    return files;
}

static void free_files(Files *files) {
    for (size_t i = 0; i < files->paths.count; i++) {
        free(files->contents[i].data);
    }
    paths_free(&files->paths);
}

// Whether `files` has file number `index` of `other`, with the same bytes.
static bool holds(const Files *files, const Files *other, size_t index) {
    const Bytes *wanted = &other->contents[index];
    for (size_t i = 0; i < files->paths.count; i++) {
        if (strcmp(files->paths.items[i], other->paths.items[index]) == 0) {
            return files->contents[i].size == wanted->size &&
                   same_bytes(files->contents[i].data, wanted->data, wanted->size);
        }
    }
    return false;
}

static void restore(const Files *before, const Files *now) {
    for (size_t i = 0; i < now->paths.count; i++) {
        assert_true(holds(before, now, i) || unlink(now->paths.items[i]) == 0);
    }
    for (size_t i = 0; i < before->paths.count; i++) {
        if (!holds(now, before, i)) {
            write_bytes(before->paths.items[i], before->contents[i].data, before->contents[i].size);
        }
    }
}

// Sends a stream to memory. Returns what end_diversion needs.
static int divert(FILE *stream) {
    fflush(stream);
    const int original = dup(fileno(stream)), memory = memfd_create("stream", 0);
    assert_true(dup2(memory, fileno(stream)) >= 0);
    close(memory);
    return original;
}

static void end_diversion(FILE *stream, int original, char *text, size_t size) {
    fflush(stream);
    assert_true(pread(fileno(stream), text, size - 1, 0) >= 0);
    dup2(original, fileno(stream));
    close(original);
}

static int call_in_child(Command *command, int argc, char **argv, size_t spared) {
    int status = 0;
    if (fork() == 0) {
        fault_arm(FAULT_KILL, spared);
        _exit((int)finish_printing(command(argc, argv)));
    }
    wait(&status);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static Ending call(Command *command, const char *line, Fault fault, size_t spared) {
    char words[256], *argv[MOST_WORDS] = {0}, *rest = words;
    snprintf(words, sizeof words, "%s", line);
    int argc = 0;
    while (rest) {
        argv[argc++] = strsep(&rest, " ");
    }
    optind = 0;
    Ending ending = {0};
    const int out = divert(stdout), err = divert(stderr);
    if (fault == FAULT_KILL) {
        ending.status = call_in_child(command, argc, argv, spared);
        ending.met_fault = ending.status == -SIGKILL;
    } else {
        fault_arm(fault, spared);
        ending.status = (int)finish_printing(command(argc, argv));
        ending.met_fault = fault_disarm();
    }
    end_diversion(stdout, out, ending.out, sizeof ending.out);
    end_diversion(stderr, err, ending.err, sizeof ending.err);
    ending.files = read_files();
    return ending;
}

// What is wrong with how a run ended, or NULL.
static const char *complaint(const Ending *ending, const Ending *clean, const Files *before,
                             Fault fault) {
    const Files *files = &ending->files;
    const bool succeeded = ending->status == clean->status;
    const char *cause = fault == FAULT_DISK     ? "No space left"
                        : fault == FAULT_THREAD ? "cannot start"
                                                : "memory";
    if (!succeeded && fault != FAULT_KILL &&
        (ending->status != EXIT_BAD_INPUT || !strcasestr(ending->err, cause))) {
        return "it did not name the cause";
    }
    if (succeeded &&
        (strcmp(ending->out, clean->out) != 0 || files->paths.count != clean->files.paths.count)) {
        return "it succeeded with another result";
    }
    for (size_t i = 0; i < files->paths.count; i++) {
        // A report holds times, and tells of any failure.
        const char *path = files->paths.items[i];
        const bool report = strstr(path, "report/") && paths_contain(&clean->files.paths, path);
        if (!report && !holds(&clean->files, files, i) && (succeeded || !holds(before, files, i))) {
            return text_of("%s is damaged or left over", path);
        }
    }
    for (size_t i = 0; i < before->paths.count; i++) {
        if (!paths_contain(&files->paths, before->paths.items[i])) {
            return text_of("%s is gone", before->paths.items[i]);
        }
    }
    return NULL;
}

static void try_each(Fault fault, Command *command, const char *line) {
    Files before = read_files();
    Ending clean = call(command, line, FAULT_NONE, 0);
    if (clean.status > EXIT_DIFFERENT) {
        fail_msg("%s: %s", line, clean.err);
    }
    restore(&before, &clean.files);
    size_t spared = 0, complaints = 0;
    for (bool met = true; met; spared++) {
        Ending ending = call(command, line, fault, spared);
        const char *wrong = complaint(&ending, &clean, &before, fault);
        if (wrong && complaints++ < 5) {
            print_error("%s, fault %d at call %zu: %s\nstatus %d\n%s%s", line, fault, spared, wrong,
                        ending.status, ending.out, ending.err);
        }
        met = ending.met_fault;
        restore(&before, &ending.files);
        free_files(&ending.files);
    }
    free_files(&before);
    free_files(&clean.files);
    assert_int_equal(complaints, 0);
    assert_true(spared > 1);
}

static void try_memory(Command *command, const char *line) {
    try_each(FAULT_MEMORY, command, line);
    try_each(FAULT_MEMORY_ONWARDS, command, line);
}

static void write_scene(const char *path, const char *more) {
    write_json(path, text_of("{'size': [8, 8], %s}", more));
}

// The golden of suite/a is out of date, and suite/b has none.
static int set_up(void **state) {
    (void)state;
    enter_scratch();
    write_png("t.png", 2, 2, (const uint32_t[]){0xff0000ff, 0, 0x00ff0080, 0xffffffff});
    write_png("u.png", 2, 2, (const uint32_t[]){0xff0000ff, 0, 0x00ff0080, 0xff});
    write_scene("suite/a.scene.json", "'draws': [{'name': 'größe', 'scale': 4}]");
    assert_exits(0, "rastrum test suite --update");
    write_scene("suite/a.scene.json", "'draws': [{'name': 'größe', 'scale': 9}]");
    write_scene("suite/b.scene.json", "'background': '#123'");
    return 0;
}

static const char RENDER[] =
    "render suite/a.scene.json -o t.png --ids i.npy --depth d.npy --labels "
    "l.json --id-colors c.png --json --threads 1";
static const char UPDATE[] = "test suite --update --threads 1";
static const char REPORT[] = "test suite --report report --junit report/j.xml --json --threads 1";
static const char DIFF[] = "diff t.png u.png -o d.png --report report --threads 1";
static const char FRAMES[] = "render suite/a.scene.json --frames 3 -o f%d.png --threads 3";

TEST(no_memory_in_a_command) {
    try_memory(command_render, RENDER);
    try_memory(command_render, FRAMES);
    try_memory(command_pick, "pick suite/a.scene.json 1 1 --json");
    try_memory(command_explain, "explain suite/a.scene.json 1 1");
    try_memory(command_explain, "explain suite/a.scene.json 1 1 --json");
    try_memory(command_diff, DIFF);
    try_memory(command_test, UPDATE);
    try_memory(command_test, REPORT);
}

#define TEXTURE "'textures': {'t': {'file': 't.png', 'grid': [1, 1]}}, "
#define MESH(keys) TEXTURE "'meshes': {'m': {" keys "}}, 'draws': [{'mesh': 'm'}]"

TEST(no_memory_for_a_part_of_a_scene) {
    static const char *const scenes[] = {
        TEXTURE "'samples': 4, 'linear': true, 'draws': [{'texture': 't', 'children': [{}]}]",
        "'passes': [{'name': 'p', 'draws': [{'scale': 9, 'wireframe': true}]}], "
        "'draws': [{'texture': 'p'}]",
        MESH("'positions': [[0, 0], [9, 0], [0, 9]], 'indices': [0, 1, 2], 'normals': 'smooth'"),
        MESH("'shape': 'polygon', 'points': [[0, 0], [9, 0], [2, 2], [0, 9]]"),
        MESH("'shape': 'outline', 'file': 't.png'"),
        MESH("'shape': 'sphere', 'radius': 5"),
        MESH("'shape': 'tilemap', 'sheet': 't', 'cells': [[0, 3]]"),
        MESH("'shape': 'voxels', 'size': [1, 1, 1], 'blocks': {'x': {'cells': 0}}, 'layers': "
             "[['x']], "
             "'sheet': 't'"),
        "'materials': {'m': {'fragment': 's.frag', 'defines': {'K': 2}, 'uniforms': {'k': 1}}}, "
        "'draws': [{'material': 'm', 'scale': 9, 'uniforms': {'k': 0.5}}]",
        "'lighting': {'lights': [{'position': [1, 1]}], 'occluders': [{'points': [[2, 1], [1, "
        "2]]}]},"
        "'draws': [{'scale': 16}]",
    };
    write_text("k.glsl", "uniform float k;\n");
    write_text("s.frag", "#include \"k.glsl\"\nvoid main() { gl_FragColor = vec4(k * float(K)); }");
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const char *path = text_of("part%zu.json", i);
        write_scene(path, scenes[i]);
        const char *line = text_of("render %s -o a.png --threads 1", path);
        try_each(FAULT_MEMORY, command_render, line);
        try_each(FAULT_JSON_MEMORY, command_render, line);
        unlink(path);
    }
}

TEST(no_memory_for_a_model) {
    write_text("m.mtl", "newmtl a\nmap_Kd t.png\n");
    write_text("m.obj",
               "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\no part\nusemtl a\n"
               "f 1/1 2/1 3/1 4/1\n");
    if (run("rastrum render m.obj -o a.png --size 8x8").status == EXIT_UNAVAILABLE) {
        skip();
    }
    try_each(FAULT_MEMORY, command_render, "render m.obj -o a.png --size 8x8 --threads 1");
}

// Draws through the C API, with a capture and a golden.
static ExitStatus use_the_library(int argc, char **argv) {
    (void)argc, (void)argv;
    rast_error error;
    rast_context *ctx = rast_context_create(&(rast_context_desc){.threads = 1}, &error);
    const rast_target_desc desc = {.width = 4, .height = 4, .ids = true};
    rast_target *target = ctx ? rast_target_create(ctx, &desc, &error) : NULL;
    rast_texture *texture = target ? rast_texture_load(ctx, "t.png", NULL, &error) : NULL;
    bool ok = texture && rast_capture_start(target, &error);
    if (ok) {
        rast_begin(ctx, target, NULL);
        rast_draw_sprite(ctx, &(rast_sprite){.texture = texture, .id = rast_id(1)});
        ok = rast_end(ctx, &error) && rast_capture_save(target, "c.scene.json", &error) &&
             rast_golden_check(target, "g.png", &(rast_golden_desc){.update = true}, &error) &&
             rast_target_save_ids(target, "i.npy", &error);
    }
    rast_context_destroy(ctx);
    return ok ? EXIT_OK : report_error(&error);
}

TEST(faults_in_a_program_that_uses_the_library) {
    try_memory(use_the_library, "library");
    try_each(FAULT_DISK, use_the_library, "library");
}

TEST(no_thread) {
    try_each(FAULT_THREAD, command_render,
             "render suite/a.scene.json -o t.png --ids i.png --size 600x600 --threads 3");
    try_each(FAULT_THREAD, command_render, FRAMES);
    try_each(FAULT_THREAD, command_test, "test suite --update --threads 2");
    try_each(FAULT_THREAD, command_render,
             "render suite/a.scene.json suite/b.scene.json -o out/ --threads 2");
}

TEST(a_full_disk) {
    try_each(FAULT_DISK, command_render, RENDER);
    try_each(FAULT_DISK, command_render, FRAMES);
    try_each(FAULT_DISK, command_test, UPDATE);
    try_each(FAULT_DISK, command_test, REPORT);
    try_each(FAULT_DISK, command_diff, DIFF);
}

TEST(a_kill_halfway_through_a_write) {
    const int nameless = open(".", O_TMPFILE | O_WRONLY, 0600);
    if (nameless < 0) {
        print_message("Skipped: on this file system a kill leaves a temporary file.\n");
        skip();
    }
    close(nameless);
    try_each(FAULT_KILL, command_test, UPDATE);
    try_each(FAULT_KILL, command_render, RENDER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(no_memory_in_a_command, set_up),
        cmocka_unit_test_setup(no_memory_for_a_part_of_a_scene, set_up),
        cmocka_unit_test_setup(no_memory_for_a_model, set_up),
        cmocka_unit_test_setup(faults_in_a_program_that_uses_the_library, set_up),
        cmocka_unit_test_setup(no_thread, set_up),
        cmocka_unit_test_setup(a_full_disk, set_up),
        cmocka_unit_test_setup(a_kill_halfway_through_a_write, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
