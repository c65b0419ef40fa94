#include "cli/options.h"

#include "common/base/suggest.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// getopt_long returns an option's letter, or else FIRST_LONG plus its index.
enum { MAX_OPTIONS = 40, FIRST_LONG = 256 };

typedef struct GetoptTables {
    struct option names[MAX_OPTIONS + 2];
    char letters[2 * MAX_OPTIONS + 3];
} GetoptTables;

static int option_code(const Option *options, size_t index) {
    return options[index].letter ? options[index].letter : FIRST_LONG + (int)index;
}

static GetoptTables getopt_tables(const Option *options) {
    GetoptTables tables = {.names = {{"help", no_argument, NULL, 'h'}}, .letters = ":h"};
    char *letter = tables.letters + strlen(tables.letters);
    for (size_t i = 0; i < MAX_OPTIONS && options[i].name; i++) {
        const int takes = options[i].placeholder ? required_argument : no_argument;
        tables.names[i + 1] =
            (struct option){options[i].name, takes, NULL, option_code(options, i)};
        if (options[i].letter) {
            *letter++ = options[i].letter;
            if (options[i].placeholder) {
                *letter++ = ':';
            }
        }
    }
    return tables;
}

static const Option *find_option(const Option *options, int code) {
    for (size_t i = 0; options[i].name; i++) {
        if (option_code(options, i) == code) {
            return &options[i];
        }
    }
    return NULL;
}

// What is typed before a command's name: nothing, if it is a program of its own, like the
// benchmark.
static const char *lead_in(const char *command) {
    return command == program_invocation_name ? "" : "rastrum ";
}

static void print_help(const char *command, const Usage *usage) {
    printf("Usage: %s%s %s [OPTIONS]\n\n%s\n\nOptions:\n", lead_in(command), command,
           usage->operands, usage->about);
    for (const Option *option = usage->options; option->name; option++) {
        char spelling[64];
        snprintf(spelling, sizeof spelling, "--%s %s", option->name,
                 option->placeholder ? option->placeholder : "");
        if (option->letter) {
            printf("  -%c, %-22s%s\n", option->letter, spelling, option->help);
        } else {
            printf("      %-22s%s\n", spelling, option->help);
        }
    }
    printf("\nExample:\n  %s%s\n", lead_in(command), usage->example);
}

static void print_unknown(const char *command, const Option *options, const char *typed) {
    if (optopt >= '0' && optopt <= '9') {
        print_message("an argument cannot be negative; see '%s%s --help'", lead_in(command),
                      command);
        return;
    }
    if (optopt) {
        print_message("unknown option '-%c'; see '%s%s --help'", optopt, lead_in(command), command);
        return;
    }
    Suggestion suggestion = {.typed = typed + strspn(typed, "-")};
    suggestion_offer(&suggestion, "help");
    for (const Option *option = options; option->name; option++) {
        suggestion_offer(&suggestion, option->name);
    }
    print_message("unknown option '%s'; did you mean '--%s'?", typed, suggestion.nearest);
}

static bool take_option(const Option *options, int code, char **argv) {
    const bool misused = code == ':' || code == '?';
    const Option *option = find_option(options, misused ? optopt : code);
    rast_error error;
    if (!option) {
        print_unknown(argv[0], options, argv[optind - 1]);
    } else if (misused) {
        print_message("--%s %s value", option->name, option->placeholder ? "needs a" : "takes no");
    } else if (!option->parse(optarg, option->value, &error)) {
        print_message("--%s '%s': %s", option->name, optarg, error.message);
    } else {
        return true;
    }
    return false;
}

bool parse_arguments(Arguments *arguments, const Usage *usage, int argc, char **argv) {
    const GetoptTables tables = getopt_tables(usage->options);
    *arguments = (Arguments){.status = EXIT_BAD_INPUT};
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        if (code == 'h') {
            print_help(argv[0], usage);
            arguments->status = EXIT_OK;
            return false;
        }
        if (!take_option(usage->options, code, argv)) {
            return false;
        }
    }
    arguments->operands = argv + optind;
    arguments->count = (size_t)(argc - optind);
    if (arguments->count < usage->fewest || arguments->count > usage->most) {
        print_message("too %s arguments; usage: %s%s %s [OPTIONS]",
                      arguments->count < usage->fewest ? "few" : "many", lead_in(argv[0]), argv[0],
                      usage->operands);
        return false;
    }
    return true;
}

bool parse_flag(const char *text, void *value, rast_error *error) {
    (void)text, (void)error;
    *(bool *)value = true;
    return true;
}

bool parse_text(const char *text, void *value, rast_error *error) {
    *(const char **)value = text;
    return *text || fail(error, "the value is empty");
}

bool parse_integer(const char *text, int32_t low, int32_t high, int32_t *value, rast_error *error) {
    char *end;
    const double number = strtod(text, &end);
    if (end == text || *end || !(number >= low && number <= high) || number != floor(number)) {
        return fail(error, "expected a whole number from %d to %d", low, high);
    }
    *value = (int32_t)number;
    return true;
}

bool parse_count(const char *text, void *value, rast_error *error) {
    return parse_integer(text, 1, INT32_MAX, value, error);
}

bool parse_natural(const char *text, void *value, rast_error *error) {
    return parse_integer(text, 0, INT32_MAX, value, error);
}

bool parse_threads(const char *text, void *value, rast_error *error) {
    return parse_integer(text, 1, RAST_MAX_THREADS, value, error);
}

bool parse_number(const char *text, void *value, rast_error *error) {
    char *end;
    // Through a double, as a number in a scene file goes.
    const float number = (float)strtod(text, &end);
    if (end == text || *end || !isfinite(number)) {
        return fail(error, "expected a number, such as 1.5");
    }
    *(rast_number *)value = rast_value(number);
    return true;
}

bool parse_size(const char *text, void *value, rast_error *error) {
    char *end;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > RAST_MAX_SIZE || height > RAST_MAX_SIZE) {
        return fail(error, "expected a size such as 640x480, from 1 to %d a side", RAST_MAX_SIZE);
    }
    *(Size *)value = (Size){(int32_t)width, (int32_t)height};
    return true;
}

bool parse_backend(const char *text, void *value, rast_error *error) {
    const bool gl = same_word(text, "gl");
    *(rast_backend *)value = gl ? RAST_BACKEND_GL : RAST_BACKEND_CPU;
    return gl || same_word(text, "cpu") || fail(error, "expected cpu or gl");
}
