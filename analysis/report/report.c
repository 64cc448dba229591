#include "analysis/report/report.h"

#include "analysis/report/page.h"
#include "io/log/select.h"
#include "io/text/output.h"
#include "io/text/shown_unit.h"

#include <math.h>
#include <string.h>

enum { CHOSEN_CHARTS_MAX = 60 };

static const char report_style[] = {
#embed "style.css" suffix(, 0)
};

static bool add_chosen_charts(struct load *load, const struct report_request *request, struct chart **charts,
                              size_t *count)
{
    struct log_reader *reader = log_open(load, request->log_paths[0]);
    struct log_selection chosen;
    const bool selected = reader && log_select(load, log_header_of(reader), request->signals, 0, &chosen);
    log_close(reader);
    if (!selected)
        return false;
    if (chosen.header.channel_count > CHOSEN_CHARTS_MAX)
        return problem_set(&load->problem,
                           "--signals matches %zu signals, and a report draws at most %d; choose fewer",
                           chosen.header.channel_count, CHOSEN_CHARTS_MAX);
    for (size_t i = 0; i < chosen.header.channel_count; i++) {
        const struct log_channel *channel = &chosen.header.channels[i];
        *ARENA_APPEND(&load->arena, *charts, *count) =
            (struct chart){.section = i ? nullptr : "Chosen signals",
                           .title = channel->name,
                           .is_chosen = true,
                           .unit = unit_shown_for(channel->unit).text,
                           .lines = {{channel->name, channel->meaning}}};
    }
    return true;
}

static bool choose_charts(struct load *load, const struct report_request *request, struct digest_scope *scope)
{
    struct chart *charts = nullptr;
    size_t count = 0;
    if (request->signals && !add_chosen_charts(load, request, &charts, &count))
        return false;
    for (size_t i = 0; i < usual_chart_count; i++)
        *ARENA_APPEND(&load->arena, charts, count) = usual_charts[i];
    *scope = (struct digest_scope){charts, count, request->from_s, request->to_s};
    return true;
}

/* The file's name, or its path where two share a name. */
static const char *label_of(const struct report_request *request, size_t log)
{
    for (size_t i = 0; i < request->log_count; i++)
        if (i != log && strcmp(basename(request->log_paths[i]), basename(request->log_paths[log])) == 0)
            return request->log_paths[log];
    return basename(request->log_paths[log]);
}

static bool read_logs(struct page *page, const struct report_request *request)
{
    for (size_t i = 0; i < request->log_count; i++) {
        const char *path = request->log_paths[i];
        if (paths_are_same_file(path, request->out_path))
            return problem_set(&page->load->problem,
                               "%s is an input of this command; choose another name for the output", path);
        if (!digest_log(page->load, path, &page->scope, &page->logs[i]))
            return false;
        if (isnan(page->logs[i].first_s) && (isfinite(request->from_s) || isfinite(request->to_s)))
            return problem_set(&page->load->problem, "%s has no record between --from and --to", path);
        page->labels[i] = page_text(page, label_of(request, i));
    }
    return true;
}

static const char *title_of(const struct page *page, const struct report_request *request)
{
    const char *name = json_string_value(json_object_get(page->logs[0].summary, "name"));
    const char *run_file = page->logs[0].header.arguments.bytes;
    return page_text(page, request->title ? request->title
                           : name         ? name
                                          : basename(run_file ? run_file : request->log_paths[0]));
}

static bool write_page(const struct page *page, const char *title)
{
    fprintf(page->to,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
            "'unsafe-inline'\">\n"
            "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<p class=\"soft\">vplant report on a "
            "simulated vehicle</p>\n<h1>%s</h1>\n",
            title, report_style, title);
    page_verdicts(page);
    if (!page_charts(page))
        return false;
    page_timeline(page);
    if (!page_timing(page))
        return false;
    page_buses(page);
    page_origin(page);
    fputs("</body>\n</html>\n", page->to);
    return true;
}

bool report_write(struct load *load, const struct report_request *request)
{
    if (request->log_count > REPORT_LOGS_MAX)
        return problem_set(&load->problem, "a report overlays at most %d logs; make several reports",
                           REPORT_LOGS_MAX);
    if (!path_has_extension(request->out_path, ".html") && !path_has_extension(request->out_path, ".htm") &&
        strcmp(request->out_path, "-") != 0)
        return problem_set(&load->problem, "%s: a report's name must end in .html", request->out_path);
    struct digest logs[REPORT_LOGS_MAX] = {};
    const char *labels[REPORT_LOGS_MAX];
    struct page page = {.load = load, .logs = logs, .labels = labels, .log_count = request->log_count};
    struct output output = {};
    bool done = choose_charts(load, request, &page.scope) && read_logs(&page, request) &&
                output_open(load, request->out_path, nullptr, &output);
    page.to = output.file;
    done = done && write_page(&page, title_of(&page, request)) && output_commit(&output, &load->problem);
    output_abandon(&output);
    for (size_t i = 0; i < request->log_count; i++)
        json_decref(logs[i].summary);
    return done;
}
