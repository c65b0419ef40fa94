// The commands, a file each. To add one, declare it here and give it a line in main.c.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/messages.h"

// argv[0] is the command's name.
typedef ExitStatus Command(int argc, char **argv);

Command command_render;
Command command_pick;
Command command_bench;
Command command_test;
Command command_diff;
Command command_explain;
Command command_parity;
Command command_view;

#endif
