/* Finds a command by the words that name it. */
#pragma once

#include "cli/command.h"

#define DECLARE_COMMAND(name) extern const struct command name##_command;
#define LIST_COMMAND(name) &name##_command,

/* Runs the command of the nullptr-terminated list that argv names. False if it names none. */
bool dispatch(const struct command *const *commands, int argc, char **argv, int *status);
