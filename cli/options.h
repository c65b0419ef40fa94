// Command lines. A command lists its options once, and parsing and --help both come from the list:
//
//     const Option options[] = {
//         {"output", 'o', "FILE", "the picture", parse_text, &path},
//         JSON_OPTION(&json),
//         {0},
//     };
//     const Usage usage = {"SCENE", 1, 1, "Draws a scene.", "draw a.json -o a.png", options};
//     Arguments arguments;
//     if (!parse_arguments(&arguments, &usage, argc, argv)) {
//         return arguments.status;
//     }
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/messages.h"

#include <rastrum/context.h>

// Stores the value that `text` spells. The error gives the cause alone: "expected ...".
typedef bool OptionParser(const char *text, void *value, rast_error *error);

typedef struct Option {
    const char *name;        // without its dashes; NULL ends the list
    char letter;             // or 0
    const char *placeholder; // such as "FILE"; NULL for an option that takes no value
    const char *help;
    OptionParser *parse;
    void *value;
} Option;

typedef struct Usage {
    const char *operands; // such as "SCENE X Y"
    size_t fewest, most;  // operands
    const char *about;
    const char *example; // what follows "rastrum "
    const Option *options;
} Usage;

typedef struct Arguments {
    char *const *operands;
    size_t count;
    ExitStatus status; // to exit with, when parse_arguments returns false
} Arguments;

// False when the command is over: it has printed the help, or what is wrong.
bool parse_arguments(Arguments *arguments, const Usage *usage, int argc, char **argv);

typedef struct Size {
    int32_t width, height;
} Size;

OptionParser parse_flag;    // bool
OptionParser parse_text;    // const char *; not empty
OptionParser parse_count;   // int32_t, from 1
OptionParser parse_natural; // int32_t, from 0
OptionParser parse_number;  // rast_number, finite
OptionParser parse_size;    // Size, from "WxH"
OptionParser parse_backend; // rast_backend
OptionParser parse_threads; // int32_t, from 1 to RAST_MAX_THREADS

// For parsers of a command's own.
bool parse_integer(const char *text, int32_t low, int32_t high, int32_t *value, rast_error *error);

// clang-format off
#define JSON_OPTION(flag) \
    {"json", 0, NULL, "print the result as one JSON object", parse_flag, flag}
#define BACKEND_OPTION(backend) \
    {"backend", 0, "cpu|gl", "what draws (default: cpu)", parse_backend, backend}
#define THREADS_OPTION(threads) \
    {"threads", 0, "N", "threads to use (default: one a core)", parse_threads, threads}
#define SIZE_OPTION(size) \
    {"size", 0, "WxH", "the picture's size (default: the scene's)", parse_size, size}
#define TIME_OPTION(time) \
    {"time", 0, "SECONDS", "the moment to draw (default: the scene's)", parse_number, time}
// clang-format on

#endif
