/* `vplant-lab`: every command, with the libraries that are too large to lock in memory. */
#include "cli/dispatch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

REGISTRY(DECLARE_COMMAND)
static const struct command *commands[] = {REGISTRY(LIST_COMMAND) nullptr};

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const struct command *const *)a)->name, (*(const struct command *const *)b)->name);
}

static size_t list_commands(const char *prefix, FILE *to)
{
    size_t count = 0;
    qsort(commands, COUNT_OF(commands) - 1, sizeof *commands, by_name);
    for (const struct command *const *command = commands; *command; command++) {
        if (strncmp((*command)->name, prefix, strlen(prefix)) != 0)
            continue;
        if (count++ == 0)
            fputs("Commands:\n", to);
        fprintf(to, "  %-13s %s\n", (*command)->name, (*command)->summary);
    }
    return count;
}

static void print_overview(FILE *to)
{
    fputs("Usage: vplant COMMAND [OPTION...] [FILE...]\n"
          "A real-time vehicle plant for testing ECUs over CAN.\n\n",
          to);
    list_commands("", to);
    fputs("\nExamples:\n"
          "  vplant check bench.yaml\n"
          "  vplant sim brake-in-turn.yaml --log out.csv\n"
          "  vplant run bench.yaml --log run.mf4\n"
          "  vplant sim --help\n\n"
          "Exit status: 0 pass, 1 a check failed, 2 bad usage or input, 3 the run is invalid.\n",
          to);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

int main(int argc, char **argv)
{
    int status;
    if (dispatch(commands, argc, argv, &status))
        return status;
    const bool help = argc > 1 && asks_for_help(argv[argc - 1]);
    if (argc < 2 || asks_for_help(argv[1])) {
        print_overview(argc < 2 ? stderr : stdout);
        return argc < 2 ? STATUS_USAGE : STATUS_PASS;
    }

    char family[64];
    snprintf(family, sizeof family, "%.60s ", argv[1]);
    if (list_commands(family, help ? stdout : stderr))
        return help ? STATUS_PASS : STATUS_USAGE;

    struct problem problem;
    struct nearest_name nearest = {.wanted = argv[1]};
    for (const struct command *const *command = commands; *command; command++)
        nearest_name_offer(&nearest, (*command)->name);
    problem_set(&problem, "vplant: unknown command \"%s\"", argv[1]);
    problem_suggest(&problem, &nearest);
    fprintf(stderr, "%s\n`vplant --help` lists the commands.\n", problem.text);
    return STATUS_USAGE;
}
