// Finds the command that the first argument names, and runs it.
#include "cli/commands.h"
#include "common/base/suggest.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct CommandEntry {
    const char *name;
    Command *run;
    const char *summary;
} CommandEntry;

static const CommandEntry COMMANDS[] = {
    {"render", command_render, "draw a scene or a model to a PNG, with IDs, depth and labels"},
    {"pick", command_pick, "name the entity at a pixel"},
    {"bench", command_bench, "time a scene's frame"},
    {"view", command_view, "show a scene or a model, and name what is under the mouse"},
    {"test", command_test, "compare scenes with their golden images"},
    {"diff", command_diff, "compare two images, or two folders of them"},
    {"explain", command_explain, "list the fragments that reached one pixel"},
    {"parity", command_parity, "compare the CPU with OpenGL, and explain each difference"},
    {NULL, NULL, NULL},
};

static void print_commands(FILE *stream) {
    fputs("Usage: rastrum COMMAND [OPTIONS]\n\n"
          "A software rasterizer that gives the same pixels on every machine.\n\nCommands:\n",
          stream);
    for (const CommandEntry *command = COMMANDS; command->name; command++) {
        fprintf(stream, "  %-9s%s\n", command->name, command->summary);
    }
    fputs("\n'rastrum COMMAND --help' lists a command's options, and 'rastrum --version' gives\n"
          "the version.\n\nExample:\n  rastrum render level.scene.json -o level.png\n",
          stream);
}

static ExitStatus run_command(int argc, char **argv) {
    Suggestion suggestion = {.typed = argv[0]};
    suggestion_offer(&suggestion, "help");
    for (const CommandEntry *command = COMMANDS; command->name; command++) {
        if (strcmp(argv[0], command->name) == 0) {
            return command->run(argc, argv);
        }
        suggestion_offer(&suggestion, command->name);
    }
    print_message("unknown command '%s'; did you mean '%s'?", argv[0], suggestion.nearest);
    return EXIT_BAD_INPUT;
}

static ExitStatus run(int argc, char **argv) {
    if (argc < 2) {
        print_commands(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("rastrum " RAST_VERSION);
        return EXIT_OK;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2) {
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    }
    if (strcmp(argv[1], "help") == 0 || strcmp(argv[1], "--help") == 0 ||
        strcmp(argv[1], "-h") == 0) {
        print_commands(stdout);
        return EXIT_OK;
    }
    if (argv[1][0] == '-') {
        print_message("the command comes first, then options such as '%s'; see 'rastrum --help'",
                      argv[1]);
        return EXIT_BAD_INPUT;
    }
    return run_command(argc - 1, argv + 1);
}

// jansson overlooks some failed allocations, and goes on with a byte or a key missing.
static void *allocate_or_exit(size_t size) {
    void *memory = malloc(size);
    if (!memory) {
        fputs("rastrum: out of memory\n", stderr);
        _Exit(EXIT_BAD_INPUT);
    }
    return memory;
}

int main(int argc, char **argv) {
    // A closed pipe or a file size limit then fails the write, which is reported like any other.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    json_set_alloc_funcs(allocate_or_exit, free);
    return (int)finish_printing(run(argc, argv));
}
