#include "analysis/identify/results.h"

#include "analysis/plot/plot.h"
#include "io/text/json.h"
#include "io/text/number.h"

#include <string.h>

enum { NAME_WIDTH = 34 };

static const char *const part_titles[PART_COUNT] = {"fitted", "held out", "whole"};
static const char *const part_keys[PART_COUNT] = {"fitted", "held_out", "whole"};

static const char *remark_on(const struct fit_variable *variable)
{
    return isinf(variable->standard_error) ? "no effect on this drive"
           : estimate_is_loose(variable)   ? "hardly determined"
           : variable->at_bound            ? "at a bound"
                                           : "";
}

/* Arrays of the unknowns' titles, for each family of more than one. */
static json_t *list_inseparable(const struct identification *result)
{
    json_t *families = json_array();
    for (size_t first = 0; first < result->job->unknown_count; first++) {
        json_t *titles = json_array();
        for (size_t i = first; i < result->job->unknown_count; i++)
            if (result->estimate->family[i] == first)
                json_array_append_new(titles, json_text(result->job->unknowns[i].title));
        if (json_array_size(titles) > 1)
            json_array_append(families, titles);
        json_decref(titles);
    }
    return families;
}

static void print_estimate(const struct identification *result, FILE *to)
{
    const struct job *job = result->job;
    int width = NAME_WIDTH;
    for (size_t i = 0; i < job->unknown_count; i++)
        width = (int)fmax(width, fmin(2 * NAME_WIDTH, (double)strlen(job->unknowns[i].title)));
    fprintf(to, "%-*s %10s %10s %10s\n", width, "parameter", "start", "found", "+-");
    for (size_t i = 0; i < job->unknown_count; i++) {
        const struct unknown *unknown = &job->unknowns[i];
        const struct fit_variable *variable = &result->estimate->variables[i];
        const char *remark = remark_on(variable);
        fprintf(to, "%-*s %10.5g %10.5g %10.2g%s%s%s%s\n", width, unknown->title,
                unknown->start / unknown->unit.to_si, variable->value / unknown->unit.to_si,
                variable->standard_error / unknown->unit.to_si, *unknown->unit.text ? " " : "",
                unknown->unit.text, *remark ? "  <- " : "", remark);
    }
    json_t *families = list_inseparable(result), *family, *title;
    size_t family_index, index;
    json_array_foreach(families, family_index, family)
    {
        json_array_foreach(family, index, title)
            fprintf(to, "%s%s", index ? " | " : "this drive can't tell apart: ", json_string_value(title));
        fputc('\n', to);
    }
    json_decref(families);
    fprintf(to, "%s after %zu simulated drives\n\n",
            result->estimate->converged ? "converged" : "NOT converged: these are the best values",
            result->estimate->drive_count);
}

void identification_print(const struct identification *result, FILE *to)
{
    const struct job *job = result->job;
    const double *time_s = job->drive.time_s;
    if (result->estimate)
        print_estimate(result, to);
    fprintf(to, "model minus measured, from %.12g s to %.12g s", time_s[0], time_s[job->drive.count - 1]);
    if (job_has_part(job, PART_HELD_OUT))
        fprintf(to, "; held out from %.12g s to %.12g s", time_s[job->held_from], time_s[job->held_to - 1]);
    fprintf(to, "\n%-24s %-9s %-6s %10s %10s %10s %12s\n", "signal", "part", "unit", "rms", "bias", "peak",
            "correlation");
    for (size_t j = 0; j < job->response_count; j++) {
        const struct shown_unit unit = unit_shown_for(job->responses[j].measured.unit);
        for (enum drive_part part = 0; part < PART_COUNT; part++) {
            const struct likeness *likeness = &result->scores[j].parts[part];
            if (job_has_part(job, part))
                fprintf(to, "%-24s %-9s %-6s %10.4g %10.3g %10.3g %12.4f\n", job->responses[j].signal,
                        part_titles[part], unit.text, likeness->rms / unit.to_si, likeness->bias / unit.to_si,
                        likeness->peak / unit.to_si, likeness->correlation);
        }
    }
}

static json_t *list_parameters(const struct identification *result)
{
    json_t *parameters = json_object();
    for (size_t i = 0; i < result->job->unknown_count; i++) {
        const struct unknown *unknown = &result->job->unknowns[i];
        const struct fit_variable *variable = &result->estimate->variables[i];
        for (size_t j = 0; j < unknown->name_count; j++)
            json_object_set_new(parameters, unknown->names[j],
                                json_pack("{sf sf so sb sb}", "start", unknown->start, "value",
                                          variable->value, "standard_error",
                                          json_finite(variable->standard_error), "at_bound",
                                          variable->at_bound, "determined", !estimate_is_loose(variable)));
    }
    return parameters;
}

void identification_write_json(const struct identification *result, FILE *to)
{
    const struct job *job = result->job;
    json_t *signals = json_object();
    for (size_t j = 0; j < job->response_count; j++) {
        json_t *signal = json_pack("{ss}", "unit", job->responses[j].measured.unit);
        for (enum drive_part part = 0; part < PART_COUNT; part++) {
            const struct likeness *likeness = &result->scores[j].parts[part];
            if (job_has_part(job, part))
                json_object_set_new(signal, part_keys[part],
                                    json_pack("{so so so so}", "rms", json_finite(likeness->rms), "bias",
                                              json_finite(likeness->bias), "peak",
                                              json_finite(likeness->peak), "correlation",
                                              json_finite(likeness->correlation)));
        }
        json_object_set_new(signals, job->responses[j].signal, signal);
    }
    json_t *summary = json_pack("{sf sf so}", "from_s", job->drive.time_s[0], "to_s",
                                job->drive.time_s[job->drive.count - 1], "signals", signals);
    if (result->estimate)
        json_object_update_new(summary,
                               json_pack("{sb so so}", "converged", result->estimate->converged, "parameters",
                                         list_parameters(result), "inseparable", list_inseparable(result)));
    json_write_summary(summary, to);
    json_decref(summary);
}

void identification_write_traces(const struct identification *result, FILE *to)
{
    const struct job *job = result->job;
    fputs("time [s],steering [rad],speed [m/s]", to);
    for (const struct response *response = job->responses; response < job->responses + job->response_count;
         response++) {
        const char *unit = *response->measured.unit ? response->measured.unit : "-";
        fprintf(to, ",%s [%s],%s.measured [%s]", response->signal, unit, response->signal, unit);
    }
    for (size_t i = 0; i < job->drive.count; i++) {
        fprintf(to, "\n%.14g,%s,%s", job->drive.time_s[i], number_text(job->steering.values[i]).text,
                number_text(job->speed.values[i]).text);
        for (size_t j = 0; j < job->response_count; j++)
            fprintf(to, ",%s,%s", number_text(result->scores[j].simulated[i]).text,
                    number_text(job->responses[j].measured.values[i]).text);
    }
    fputc('\n', to);
}

static const double *in_unit(const struct job *job, const double *si, struct shown_unit unit)
{
    double *shown = ARENA_NEW(&job->load->arena, double, job->drive.count);
    for (size_t i = 0; i < job->drive.count; i++)
        shown[i] = si[i] / unit.to_si;
    return shown;
}

static struct plot_panel response_panel(const struct job *job, const struct response *response,
                                        const struct score *score)
{
    enum { BLUE = 1, GREY = 8 };
    struct arena *arena = &job->load->arena;
    const struct shown_unit unit = unit_shown_for(response->measured.unit);
    const bool has_legend = response == job->responses;
    struct plot_series *series = ARENA_NEW(arena, struct plot_series, 2);
    series[0] = (struct plot_series){.label = has_legend ? "measured" : nullptr,
                                     .x = job->drive.time_s,
                                     .y = in_unit(job, response->measured.values, unit),
                                     .count = job->drive.count,
                                     .colour = GREY};
    series[1] = (struct plot_series){.label = has_legend ? "model" : nullptr,
                                     .x = job->drive.time_s,
                                     .y = in_unit(job, score->simulated, unit),
                                     .count = job->drive.count,
                                     .colour = BLUE};
    const struct likeness *whole = &score->parts[PART_WHOLE];
    const char *title = arena_printf(arena, "%s: correlation %.3f, RMS error %.3g %s", response->signal,
                                     whole->correlation, whole->rms / unit.to_si, unit.text);
    if (job_has_part(job, PART_HELD_OUT))
        title = arena_printf(arena, "%s; held out (shaded) %.3g", title,
                             score->parts[PART_HELD_OUT].rms / unit.to_si);
    return (struct plot_panel){.title = title, .y_label = unit.text, .series = series, .series_count = 2};
}

bool identification_plot(const struct identification *result, const char *path)
{
    const struct job *job = result->job;
    struct plot_panel *panels = ARENA_NEW(&job->load->arena, struct plot_panel, job->response_count);
    struct plot_span held = {};
    if (job_has_part(job, PART_HELD_OUT))
        held = (struct plot_span){job->drive.time_s[job->held_from], job->drive.time_s[job->held_to - 1]};
    for (size_t j = 0; j < job->response_count; j++) {
        panels[j] = response_panel(job, &job->responses[j], &result->scores[j]);
        panels[j].spans = &held;
        panels[j].span_count = job_has_part(job, PART_HELD_OUT);
    }
    panels[job->response_count - 1].x_label = "time (s)";
    const struct plot_figure figure = {.title = basename(job->drive.path),
                                       .panels = panels,
                                       .panel_count = job->response_count,
                                       .columns = 1,
                                       .width_px = 1000,
                                       .panel_height_px = 250};
    return plot_write(job->load, &figure, path);
}
