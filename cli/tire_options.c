#include "cli/tire_options.h"

#include "plant/signal/unit.h"

#include <string.h>
#include <strings.h>

static bool find_column(const char *option, const char *name, size_t length, int *column, struct load *load)
{
    for (*column = 0; *column < TIRE_COLUMN_COUNT; ++*column)
        if (strlen(tire_column_names[*column]) == length &&
            strncasecmp(name, tire_column_names[*column], length) == 0)
            return true;
    return problem_set(&load->problem, "--%s: \"%.*s\" is none of fz, kappa, alpha, gamma, vx, fx, fy and mz",
                       option, (int)length, name);
}

static bool read_assignments(const struct arguments *arguments, const char *option, const char **by_column,
                             struct load *load)
{
    for (const char **value = option_values(arguments, option, load); *value; value++) {
        const char *equals = strchr(*value, '=');
        int column;
        if (!equals)
            return problem_set(&load->problem, "--%s %s: expected a name and a value, like alpha=...", option,
                               *value);
        if (!find_column(option, *value, (size_t)(equals - *value), &column, load))
            return false;
        by_column[column] = equals + 1;
    }
    return true;
}

bool option_tire_format(const struct arguments *arguments, struct tire_data_format *format, struct load *load)
{
    for (const char **value = option_values(arguments, "negate", load); *value; value++) {
        for (const char *name = *value; *name; name += strspn(name, ", ")) {
            const size_t length = strcspn(name, ", ");
            int column;
            if (!find_column("negate", name, length, &column, load))
                return false;
            format->negate[column] = true;
            name += length;
        }
    }
    return read_assignments(arguments, "column", format->heading, load) &&
           read_assignments(arguments, "unit", format->unit, load);
}

bool option_loads(const struct arguments *arguments, struct param_series *loads_n, struct load *load)
{
    double *values = nullptr;
    size_t count = 0;
    for (const char **text = option_values(arguments, "load", load); *text; text++) {
        double *value = ARENA_APPEND(&load->arena, values, count);
        if (!quantity_parse(*text, "N", value, &load->problem))
            return problem_prefix(&load->problem, "--load: ");
        if (*value < 1 || *value > 1e7)
            return problem_set(&load->problem, "--load %s: expected 1 N to 10000 kN", *text);
        *loads_n = (struct param_series){values, count};
    }
    return true;
}
