#include "cli/command.h"

#include "io/text/litter.h"
#include "plant/signal/unit.h"

#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_LONG_OPTION = 256, HELP_COLUMN = 26 };

const char *option_value(const struct arguments *arguments, const char *name)
{
    for (size_t i = arguments->option_count; i-- > 0;)
        if (strcmp(arguments->options[i].name, name) == 0)
            return arguments->options[i].value;
    return nullptr;
}

const char **option_values(const struct arguments *arguments, const char *name, struct load *load)
{
    const char **values = ARENA_NEW(&load->arena, const char *, arguments->option_count + 1);
    size_t count = 0;
    for (size_t i = 0; i < arguments->option_count; i++)
        if (strcmp(arguments->options[i].name, name) == 0)
            values[count++] = arguments->options[i].value;
    return values;
}

bool option_quantity(const struct arguments *arguments, const char *name, const char *unit, double *si,
                     struct load *load)
{
    const char *text = option_value(arguments, name);
    return !text || quantity_parse(text, unit, si, &load->problem) ||
           problem_prefix(&load->problem, "--%s: ", name);
}

bool option_within(const struct arguments *arguments, const char *name, const char *unit, double min,
                   double max, double *si, struct load *load)
{
    return option_quantity(arguments, name, unit, si, load) &&
           (!option_value(arguments, name) || (*si >= min && *si <= max) ||
            problem_set(&load->problem, "--%s %s: expected %g to %g %s", name, option_value(arguments, name),
                        min, max, unit));
}

bool option_integer(const struct arguments *arguments, const char *name, long min, long max, long *value,
                    struct load *load)
{
    const char *text = option_value(arguments, name);
    if (!text)
        return true;
    char *end;
    errno = 0;
    const long parsed = strtol(text, &end, 10);
    if (errno || end == text || *end || parsed < min || parsed > max)
        return problem_set(&load->problem, "--%s: expected a whole number from %ld to %ld, not \"%s\"", name,
                           min, max, text);
    *value = parsed;
    return true;
}

void print_warnings(struct load *load)
{
    for (size_t i = 0; i < load->warning_count; i++)
        fprintf(stderr, "warning: %s\n", load->warnings[i]);
    load->warning_count = 0;
}

static size_t count_options(const struct command *command)
{
    size_t count = 0;
    while (command->options && command->options[count].name)
        count++;
    return count;
}

static void print_usage(const char *invocation, const struct command *command, FILE *to)
{
    fprintf(to, "Usage: %s%s%s%s\n", invocation, command->options ? " [OPTION...]" : "",
            command->operands ? " " : "", command->operands ? command->operands : "");
}

static void print_help(const char *invocation, const struct command *command)
{
    print_usage(invocation, command, stdout);
    printf("%s\n", command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    if (command->options)
        puts("\nOptions:");
    for (size_t i = 0; i < count_options(command); i++) {
        const struct command_option *option = &command->options[i];
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
        width += printf("--%s %s", option->name, option->value_name ? option->value_name : "");
        printf("%*s%s\n", width + 2 < HELP_COLUMN ? HELP_COLUMN - width : 2, "", option->help);
    }
    puts("\nExamples:");
    for (const char *line = command->examples; line && *line;) {
        const size_t length = strcspn(line, "\n");
        printf("  %.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

static bool refuse_option(const struct command *command, const char *word, struct load *load)
{
    const char *name = word + strspn(word, "-");
    struct nearest_name nearest = {.wanted = arena_strndup(&load->arena, name, strcspn(name, "="))};
    for (size_t i = 0; i < count_options(command); i++)
        nearest_name_offer(&nearest, command->options[i].name);
    problem_set(&load->problem, "unknown option \"%s\"", word);
    if (nearest.best)
        nearest.best = arena_printf(&load->arena, "--%s", nearest.best);
    return problem_suggest(&load->problem, &nearest);
}

static bool parse_options(const struct command *command, int argc, char **argv, struct arguments *arguments,
                          struct load *load)
{
    const size_t count = count_options(command);
    struct option *table = ARENA_NEW(&load->arena, struct option, count + 2);
    const char *letters = ":h";
    for (size_t i = 0; i < count; i++) {
        const struct command_option *option = &command->options[i];
        table[i] = (struct option){option->name, option->value_name ? required_argument : no_argument,
                                   nullptr, option->letter ? option->letter : FIRST_LONG_OPTION + (int)i};
        if (option->letter)
            letters =
                arena_printf(&load->arena, "%s%c%s", letters, option->letter, option->value_name ? ":" : "");
    }
    table[count] = (struct option){"help", no_argument, nullptr, 'h'};

    for (int code; (code = getopt_long(argc, argv, letters, table, nullptr)) != -1;) {
        if (code == ':')
            return problem_set(&load->problem, "%s needs a value", argv[optind - 1]);
        if (code == '?')
            return refuse_option(command, argv[optind - 1], load);
        const struct option *found = table;
        while (found->val != code)
            found++;
        *ARENA_APPEND(&load->arena, arguments->options, arguments->option_count) =
            (struct given_option){found->name, optarg ? optarg : ""};
    }
    arguments->operands = argv + optind;
    arguments->operand_count = (size_t)(argc - optind);
    return true;
}

static bool check_operands(const struct command *command, const struct arguments *arguments,
                           struct load *load)
{
    if (arguments->operand_count < command->min_operands)
        return problem_set(&load->problem, "expected %s", command->operands);
    if (arguments->operand_count > command->max_operands)
        return problem_set(&load->problem, "unexpected \"%s\"", arguments->operands[command->max_operands]);
    return true;
}

int command_main(const char *program, const struct command *command, int argc, char **argv)
{
    struct load load = {};
    struct arguments arguments = {};
    const char *invocation =
        arena_printf(&load.arena, "%s%s%s", program, *command->name ? " " : "", command->name);
    enum exit_status status = STATUS_USAGE;

    litter_delete_on_signals();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a write error, which is cleaned up and told */
    const bool parsed = parse_options(command, argc, argv, &arguments, &load);
    if (parsed && option_value(&arguments, "help")) {
        print_help(invocation, command);
        status = STATUS_PASS;
    } else if (!parsed || !check_operands(command, &arguments, &load)) {
        fprintf(stderr, "%s: %s\n", invocation, load.problem.text);
        print_usage(invocation, command, stderr);
    } else {
        status = command->run(&arguments, &load);
        print_warnings(&load);
        if (status == STATUS_USAGE && load.problem.text[0])
            fprintf(stderr, "%s\n", load.problem.text);
    }
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_PASS) {
        fprintf(stderr, "%s: can't write to standard output\n", invocation);
        status = STATUS_INVALID;
    }
    load_free(&load);
    return (int)status;
}
