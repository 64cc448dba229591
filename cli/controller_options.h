/* What `sim` and `test` share: the user's own controller, in lockstep. */
#pragma once

#include "cli/command.h"
#include "io/offline/lockstep.h"

#define CONTROLLER_OPTIONS \
    {"controller", "COMMAND", "run this program as the ECU, in lockstep on its standard input and output", \
     0}, \
        {"controller-timeout", "TIME", "how long to wait for each of its answers (default: 10s)", 0}

/* The command is nullptr if none was given. */
static inline bool controller_options_read(const struct arguments *arguments, struct load *load,
                                           struct lockstep_program *program)
{
    *program = (struct lockstep_program){option_value(arguments, "controller"), 10};
    return option_quantity(arguments, "controller-timeout", "s", &program->patience_s, load) &&
           (program->patience_s > 0 ||
            problem_set(&load->problem, "--controller-timeout: expected more than 0 s"));
}
