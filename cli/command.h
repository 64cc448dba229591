/* A command is one file in cli/core/ (linked into `vplant`) or cli/lab/ (only into `vplant-lab`, which
 * `vplant` hands over to). File NAME.c defines `const struct command NAME_command`. */
#pragma once

#include "io/config/load.h"

#include <stddef.h>

enum exit_status {
    STATUS_PASS = 0,
    STATUS_FAIL = 1,    /* a check failed */
    STATUS_USAGE = 2,   /* bad usage or input; nothing was run */
    STATUS_INVALID = 3, /* the bench's fault */
};

struct command_option {
    const char *name;       /* without dashes */
    const char *value_name; /* nullptr for a switch */
    const char *help;
    char letter;
};

struct arguments {
    char **operands;
    size_t operand_count;
    struct given_option {
        const char *name, *value;
    } *options;
    size_t option_count;
};

enum { OPERANDS_UNLIMITED = 1 << 30 };

struct command {
    const char *name;     /* "sim", "can decode" */
    const char *operands; /* "DBC LOG" */
    size_t min_operands, max_operands;
    const char *summary;                  /* one line */
    const char *details;                  /* optional paragraphs */
    const struct command_option *options; /* optional; ends with a zeroed entry */
    const char *examples;                 /* one a line */
    /* With STATUS_USAGE the caller prints load->problem. It prints the warnings left and frees `load`. */
    enum exit_status (*run)(const struct arguments *arguments, struct load *load);
};

/* The option's last value ("" for a switch), or nullptr if it was not given. */
const char *option_value(const struct arguments *arguments, const char *name);

/* Every value of a repeatable option, nullptr-terminated. */
const char **option_values(const struct arguments *arguments, const char *name, struct load *load);

/* These leave the result alone if the option was not given. */
bool option_quantity(const struct arguments *arguments, const char *name, const char *unit, double *si,
                     struct load *load);
bool option_within(const struct arguments *arguments, const char *name, const char *unit, double min,
                   double max, double *si, struct load *load);
bool option_integer(const struct arguments *arguments, const char *name, long min, long max, long *value,
                    struct load *load);

/* Prints the warnings so far on standard error, and forgets them. */
void print_warnings(struct load *load);

/* Parses the words after argv[0], answers --help, and runs the command. */
int command_main(const char *program, const struct command *command, int argc, char **argv);
