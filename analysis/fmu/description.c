#include "analysis/fmu/description.h"

#include "io/api/fmi/fmu.h"
#include "io/text/markup.h"
#include "io/text/number.h"
#include "plant/signal/unit.h"

#include <ctype.h>
#include <string.h>

#define XML_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
constexpr double USUAL_STOP_S = 10;
constexpr double USUAL_TIRE_STEP_S = 1e-3;

static void write_number(const char *attribute, double value, FILE *to)
{
    fprintf(to, " %s=\"%s\"", attribute, number_text(value).text);
}

static bool is_output(const struct signal *variable)
{
    return !(variable->flags & NOT_AN_OUTPUT);
}

static void write_sources(struct arena *arena, const struct fmu_contents *fmu, const char *element, FILE *to)
{
    for (size_t i = 0; i < fmu->c_file_count; i++)
        fprintf(to, "      <%s name=\"%s\"/>\n", element, markup_text(arena, fmu->c_files[i]));
}

static void write_head(struct arena *arena, const struct fmu_contents *fmu, FILE *to)
{
    const struct instance *instance = fmu->instance;
    fprintf(to,
            XML_START
            "<fmiModelDescription fmiVersion=\"%d.0\" modelName=\"%s\" %s=\"" FMU_TOKEN_FORMAT "\"\n"
            "    description=\"%s, from %s\"\n"
            "    generationTool=\"vplant " VPLANT_VERSION "\" variableNamingConvention=\"structured\">\n"
            "  <CoSimulation modelIdentifier=\"%s\" canHandleVariableCommunicationStepSize=\"true\"\n",
            fmu->version, fmu->identifier, fmu->version == 2 ? "guid" : "instantiationToken",
            (unsigned long long)instance->fingerprint,
            instance->subject.is_tire ? "A tire in steady state" : "A vehicle on its road",
            markup_text(arena, fmu->made_from), fmu->identifier);
    if (fmu->version == 2) {
        fputs("      canGetAndSetFMUstate=\"true\" canSerializeFMUstate=\"true\" "
              "canNotUseMemoryManagementFunctions=\"true\">\n    <SourceFiles>\n",
              to);
        write_sources(arena, fmu, "File", to);
        fputs("    </SourceFiles>\n  </CoSimulation>\n", to);
        return;
    }
    fputs("      canGetAndSetFMUState=\"true\" canSerializeFMUState=\"true\"", to);
    if (!instance->subject.is_tire)
        write_number("fixedInternalStepSize", instance->step_s, to);
    fputs("/>\n", to);
}

static void write_unit(const char *name, FILE *to)
{
    static const char *const bases[BASE_COUNT] = {[BASE_KILOGRAM] = "kg", [BASE_METRE] = "m",
                                                  [BASE_SECOND] = "s",    [BASE_AMPERE] = "A",
                                                  [BASE_KELVIN] = "K",    [BASE_RADIAN] = "rad"};
    const struct dimension dimension = dimension_of(name);
    fprintf(to, "    <Unit name=\"%s\"><BaseUnit", name);
    for (int base = 0; base < BASE_COUNT; base++)
        if (bases[base] && dimension.power[base])
            write_number(bases[base], dimension.power[base], to);
    fputs("/></Unit>\n", to);
}

static void write_units(const struct signal_table *variables, FILE *to)
{
    fputs("  <UnitDefinitions>\n", to);
    for (size_t i = 0; i < variables->count; i++) {
        const char *unit = variables->signals[i]->unit;
        size_t first = 0;
        while (strcmp(variables->signals[first]->unit, unit) != 0)
            first++;
        if (*unit && first == i)
            write_unit(unit, to);
    }
    fputs("  </UnitDefinitions>\n", to);
}

/* A structured name has an item's number in brackets: `road.bumps[0].height`. */
static void write_name(const char *name, FILE *to)
{
    for (const char *part = name; *part;) {
        const int length = (int)strcspn(part, ".");
        if (isdigit((unsigned char)*part))
            fprintf(to, "[%.*s]", length, part);
        else
            fprintf(to, "%s%.*s", part == name ? "" : ".", length, part);
        part += length + (part[length] == '.');
    }
}

static const char *nature_of(const struct signal *variable)
{
    if (variable->flags & VARIABLE_TIME)
        return "causality=\"independent\" variability=\"continuous\"";
    if (variable->flags & SIGNAL_INPUT)
        return "causality=\"input\" variability=\"continuous\"";
    if (variable->flags & VARIABLE_FIXED)
        return "causality=\"parameter\" variability=\"fixed\"";
    if (variable->flags & VARIABLE_PARAMETER)
        return "causality=\"parameter\" variability=\"tunable\"";
    return "causality=\"output\" variability=\"continuous\" initial=\"calculated\"";
}

static void write_variable(struct arena *arena, const struct fmu_contents *fmu, size_t number, FILE *to)
{
    const struct signal *variable = fmu->instance->variables.signals[number];
    fprintf(to, "    <%s name=\"", fmu->version == 2 ? "ScalarVariable" : "Float64");
    write_name(variable->name, to);
    fprintf(to, "\" valueReference=\"%zu\" %s description=\"%s\"%s", number, nature_of(variable),
            markup_text(arena, variable->meaning), fmu->version == 2 ? "><Real" : "");
    if (*variable->unit)
        fprintf(to, " unit=\"%s\"", variable->unit);
    if (isfinite(variable->min))
        write_number("min", variable->min, to);
    if (isfinite(variable->max))
        write_number("max", variable->max, to);
    if (variable->flags & (SIGNAL_INPUT | VARIABLE_PARAMETER))
        write_number("start", *variable->value, to);
    fputs(fmu->version == 2 ? "/></ScalarVariable>\n" : "/>\n", to);
}

static void write_outputs(const struct fmu_contents *fmu, const char *element, const char *attributes,
                          FILE *to)
{
    const struct signal_table *variables = &fmu->instance->variables;
    for (size_t i = 0; i < variables->count; i++)
        if (is_output(variables->signals[i]) && fmu->version == 2)
            fprintf(to, "      <Unknown index=\"%zu\"%s/>\n", i + 1, attributes);
        else if (is_output(variables->signals[i]))
            fprintf(to, "    <%s valueReference=\"%zu\"%s/>\n", element, i, attributes);
}

static void write_structure(const struct fmu_contents *fmu, FILE *to)
{
    /* A car's outputs change only in a step, so a controller around it makes no algebraic loop. */
    const char *dependencies = fmu->instance->subject.is_tire ? "" : " dependencies=\"\"";
    const bool wraps = fmu->version == 2;
    fprintf(to, "  <ModelStructure>\n%s", wraps ? "    <Outputs>\n" : "");
    write_outputs(fmu, "Output", dependencies, to);
    fputs(wraps ? "    </Outputs>\n    <InitialUnknowns>\n" : "", to);
    write_outputs(fmu, "InitialUnknown", "", to);
    fprintf(to, "%s  </ModelStructure>\n", wraps ? "    </InitialUnknowns>\n" : "");
}

void fmu_write_model_description(struct arena *arena, const struct fmu_contents *fmu, FILE *to)
{
    const struct instance *instance = fmu->instance;
    write_head(arena, fmu, to);
    write_units(&instance->variables, to);
    fputs("  <LogCategories><Category name=\"" FMU_LOG_CATEGORY "\"/></LogCategories>\n"
          "  <DefaultExperiment startTime=\"0\"",
          to);
    write_number("stopTime",
                 instance->subject.is_tire ? USUAL_STOP_S
                                           : round(USUAL_STOP_S / instance->step_s) * instance->step_s,
                 to);
    write_number("stepSize", instance->subject.is_tire ? USUAL_TIRE_STEP_S : instance->step_s, to);
    fputs("/>\n  <ModelVariables>\n", to);
    for (size_t i = 0; i < instance->variables.count; i++)
        write_variable(arena, fmu, i, to);
    fputs("  </ModelVariables>\n", to);
    write_structure(fmu, to);
    fputs("</fmiModelDescription>\n", to);
}

void fmu_write_build_description(struct arena *arena, const struct fmu_contents *fmu, FILE *to)
{
    fprintf(to,
            XML_START
            "<fmiBuildDescription fmiVersion=\"3.0\">\n"
            "  <BuildConfiguration modelIdentifier=\"%s\" description=\"Needs GCC 16 or Clang 22\">\n"
            "    <SourceFileSet language=\"C23\">\n",
            fmu->identifier);
    write_sources(arena, fmu, "SourceFile", to);
    fputs("      <IncludeDirectory name=\".\"/>\n    </SourceFileSet>\n  </BuildConfiguration>\n"
          "</fmiBuildDescription>\n",
          to);
}
