/* `vplant`: the commands that a bench needs. It hands the rest over to `vplant-lab`. */
#include "cli/dispatch.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

REGISTRY(DECLARE_COMMAND)
static const struct command *const commands[] = {REGISTRY(LIST_COMMAND) nullptr};

int main(int argc, char **argv)
{
    int status;
    if (dispatch(commands, argc, argv, &status))
        return status;
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        puts("vplant " VPLANT_VERSION);
        return STATUS_PASS;
    }

    struct load load = {};
    const char *lab = load_program_path(&load, "vplant-lab");
    execv(lab, argv);
    fprintf(stderr, "vplant: can't start %s: %s; build or install vplant again\n", lab, strerror(errno));
    load_free(&load);
    return STATUS_USAGE;
}
