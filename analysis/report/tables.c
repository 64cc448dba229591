/* The parts of a report that are text. A summary comes from a file, so any member may be missing or odd. */
#include "analysis/procedure/run_mark.h"
#include "analysis/report/page.h"

#include <math.h>
#include <string.h>
#include <time.h>

static const char *text_in(const struct page *page, const json_t *object, const char *key)
{
    return page_text(page, json_string_value(json_object_get(object, key)));
}

static double number_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static const char *verdict_in(const json_t *object)
{
    static const char *const known[] = {"pass", "fail", "invalid"};
    const char *verdict = json_string_value(json_object_get(object, "verdict"));
    for (size_t i = 0; verdict && i < COUNT_OF(known); i++)
        if (strcmp(verdict, known[i]) == 0)
            return known[i];
    return "unfinished";
}

static const char *badge_of(const json_t *summary)
{
    const json_t *first = json_array_get(json_object_get(summary, "checks"), 0);
    const char *check = json_string_value(json_object_get(first, "check")), *verdict = verdict_in(summary);
    return check && strstr(check, PROCEDURE_RUN_CHECK) && strcmp(verdict, "pass") == 0 ? "played" : verdict;
}

static void write_measures(const struct page *page, json_t *measures)
{
    const char *name;
    json_t *measure;
    fputs(json_object_size(measures) ? "<dl>" : "", page->to);
    json_object_foreach(measures, name, measure)
    {
        char *words = (char *)page_text(page, name);
        for (char *mark = words; (mark = strchr(mark, '_'));)
            *mark = ' ';
        if (json_is_number(json_object_get(measure, "value")))
            fprintf(page->to, "<div><dt>%s</dt><dd>%.5g <small>%s</small></dd></div>\n", words,
                    number_in(measure, "value"), text_in(page, measure, "unit"));
        else
            fprintf(page->to, "<div><dt>%s</dt><dd><small>no value</small></dd></div>\n", words);
    }
    fputs(json_object_size(measures) ? "</dl>\n" : "", page->to);
}

static void write_checks(const struct page *page, const json_t *checks)
{
    if (!json_array_size(checks)) {
        fputs("<p class=\"soft\">No check was judged.</p>\n", page->to);
        return;
    }
    fputs("<table>\n", page->to);
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        fprintf(page->to,
                "<tr class=\"%s\"><td class=\"word narrow\">%s<td><code>%s</code><td class=\"n soft\">",
                verdict_in(check), verdict_in(check), text_in(page, check, "check"));
        if (json_object_get(check, "time_s"))
            fprintf(page->to, "at %.3f s", number_in(check, "time_s"));
        else if (json_object_get(check, "took_s"))
            fprintf(page->to, "took %.3f s", number_in(check, "took_s"));
        fputc('\n', page->to);
    }
    fputs("</table>\n", page->to);
}

void page_verdicts(const struct page *page)
{
    fputs("<div class=\"cards\">\n", page->to);
    for (size_t i = 0; i < page->log_count; i++) {
        const struct digest *log = &page->logs[i];
        fprintf(page->to,
                "<section class=\"card %s\"><header><span class=\"badge\">%s</span><b>%s</b><span "
                "class=\"soft\">%s, %g ms steps",
                badge_of(log->summary), badge_of(log->summary), page->labels[i],
                log->header.real_time ? "real time" : "offline", log_time_s(&log->header, 1) * 1e3);
        if (!isnan(log->first_s))
            fprintf(page->to, ", %.3f to %.3f s shown", log->first_s, log->last_s);
        fputs("</span></header>\n", page->to);
        const json_t *reasons = json_object_get(log->summary, "reasons");
        for (size_t k = 0; k < json_array_size(reasons); k++)
            fprintf(page->to, "%s<li>%s</li>%s\n", k ? "" : "<ul>",
                    page_text(page, json_string_value(json_array_get(reasons, k))),
                    k + 1 < json_array_size(reasons) ? "" : "</ul>");
        write_measures(page, json_object_get(log->summary, "measures"));
        if (log->summary)
            write_checks(page, json_object_get(log->summary, "checks"));
        else
            fputs("<p>This log holds no verdict: the run is still going, was killed, or went on in a later "
                  "segment.</p>\n",
                  page->to);
        fputs("</section>\n", page->to);
    }
    fputs("</div>\n", page->to);
}

/* Opens a log's part of a section, and before the first part the section. */
static void open_part(const struct page *page, size_t log, const char *heading, bool *opened)
{
    fputs(*opened ? "" : heading, page->to);
    *opened = true;
    if (page->log_count > 1)
        fprintf(page->to, "<h3>%s</h3>\n", page->labels[log]);
}

void page_timeline(const struct page *page)
{
    static const char *const kinds[] = {[NOTE_EVENT] = "event",
                                        [NOTE_FAULT] = "fault",
                                        [NOTE_BENCH] = "bench",
                                        [NOTE_CHANGE] = "live change",
                                        [NOTE_GAP] = "gap"};
    bool opened = false;
    for (size_t i = 0; i < page->log_count; i++) {
        const struct digest *log = &page->logs[i];
        if (!log->note_count)
            continue;
        open_part(page, i, "<h2 id=\"timeline\">Timeline</h2>\n", &opened);
        fputs("<table>\n", page->to);
        for (const struct digest_note *note = log->notes; note < log->notes + log->note_count; note++)
            fprintf(page->to, "<tr><td class=\"n narrow\">%.3f s<td class=\"narrow %s\">%s<td>%s\n",
                    note->time_s, digest_note_is_marked(note) ? "fail word" : "soft",
                    note->is_failed_check ? "failed check" : kinds[note->kind], page_text(page, note->text));
        fputs("</table>\n", page->to);
        if (log->omitted_notes)
            fprintf(
                page->to,
                "<p class=\"soft\">%zu later notes are left out; --from and --to narrow the report.</p>\n",
                log->omitted_notes);
    }
}

void page_timing_table(const struct page *page)
{
    fputs("<table>\n<tr><th>log<th>in \u00B5s<th class=\"n\">median<th class=\"n\">99 %<th class=\"n\">99.9 "
          "%<th class=\"n\">worst<th>\n",
          page->to);
    for (size_t i = 0; i < page->log_count; i++) {
        const json_t *timing = json_object_get(page->logs[i].summary, "timing");
        for (int row = 0; timing && row < 2; row++) {
            const json_t *figures = json_object_get(timing, row ? "tick_us" : "release_jitter_us");
            fprintf(page->to,
                    "<tr><td>%s<td>%s<td class=\"n\">%.2f<td class=\"n\">%.2f<td class=\"n\">%.1f<td "
                    "class=\"n\">%.1f<td class=\"soft\">",
                    row ? "" : page->labels[i], row ? "tick time" : "release jitter",
                    number_in(figures, "p50"), number_in(figures, "p99"), number_in(figures, "p999"),
                    number_in(figures, "max"));
            if (row)
                fprintf(page->to, "%s SCHED_FIFO, memory %slocked\n",
                        json_is_true(json_object_get(timing, "sched_fifo")) ? "with" : "without",
                        json_is_true(json_object_get(timing, "memory_locked")) ? "" : "not ");
            else
                fprintf(page->to, "%.0f of %.0f ticks more than a step late\n",
                        number_in(timing, "late_ticks"), number_in(timing, "ticks"));
        }
    }
    fputs("</table>\n", page->to);
}

static const json_t *summary_of_message(const json_t *bus, const struct digest_message *message)
{
    const json_t *messages = json_object_get(bus, "messages");
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *entry = json_array_get(messages, i);
        if (number_in(entry, "id") == (message->id & CAN_EFF_MASK) &&
            json_is_true(json_object_get(entry, "sent")) == message->sent)
            return entry;
    }
    return nullptr;
}

static void write_troubles(const struct page *page, const json_t *counts)
{
    static const char *const troubles[][2] = {
        {"timeouts", "time-outs"},
        {"checksum_errors", "wrong checksums"},
        {"counter_errors", "wrong counters"},
        {"short_frames", "short frames"},
        {"non_finite_frames", "commands not finite"},
        {"unsent_frames", "unsent"},
        {"lost", "lost"},
        {"receive_dropped", "dropped"},
        {"error_frames", "error frames"},
        {"interruptions", "interruptions"},
    };
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(troubles); i++)
        if (number_in(counts, troubles[i][0]) != 0) {
            fprintf(page->to, "%s<span class=\"fail word\">%s: %.0f</span>", any ? ", " : "", troubles[i][1],
                    number_in(counts, troubles[i][0]));
            any = true;
        }
    fputs(any || !counts ? "\n" : "<span class=\"soft\">no errors</span>\n", page->to);
}

static void write_message(const struct page *page, const json_t *bus, const struct digest_message *message)
{
    const json_t *entry = summary_of_message(bus, message);
    fprintf(page->to, "<tr><td><code>%0*X%s</code><td>%s<td>%s<td class=\"n\">%llu",
            message->id & CAN_EFF_FLAG ? 8 : 3, message->id & CAN_EFF_MASK,
            message->id & CAN_RTR_FLAG ? " remote" : "", text_in(page, entry, "name"),
            message->sent ? "sent" : "received", (unsigned long long)message->frames);
    if (message->frames > 1)
        fprintf(page->to, "<td class=\"n\">%.3f<td class=\"n\">%.3f<td class=\"n\">%.3f<td>",
                (double)message->shortest_ns / 1e6,
                (double)(message->last_ns - message->first_ns) / 1e6 / (double)(message->frames - 1),
                (double)message->longest_ns / 1e6);
    else
        fputs("<td><td><td><td>", page->to);
    write_troubles(page, entry);
}

static void write_bus(const struct page *page, const struct digest *log, size_t index)
{
    const json_t *bus = json_array_get(json_object_get(log->summary, "buses"), index);
    fprintf(page->to, "<p><b>%s</b> ", page_text(page, log->header.bus_names[index]));
    const double load_share = digest_bus_load(log, index);
    if (isfinite(load_share))
        fprintf(page->to, "mean load %.1f %% with the most stuff bits; ", 100 * load_share);
    write_troubles(page, bus);
    fputs("</p>\n<table>\n<tr><th>id<th>message<th>by the plant<th class=\"n\">frames<th class=\"n\">least "
          "interval (ms)<th class=\"n\">mean<th class=\"n\">greatest<th>in the whole run\n",
          page->to);
    for (const struct digest_message *message = log->messages; message < log->messages + log->message_count;
         message++)
        if (message->bus == index)
            write_message(page, bus, message);
    const json_t *messages = json_object_get(bus, "messages");
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *entry = json_array_get(messages, i);
        if (number_in(entry, "frames") == 0)
            fprintf(page->to, "<tr><td><td>%s<td colspan=\"6\" class=\"invalid word\">never %s\n",
                    text_in(page, entry, "name"),
                    json_is_true(json_object_get(entry, "sent")) ? "sent" : "heard");
    }
    fputs("</table>\n", page->to);
}

void page_buses(const struct page *page)
{
    bool opened = false;
    for (size_t i = 0; i < page->log_count; i++) {
        const struct digest *log = &page->logs[i];
        if (log->header.bus_count)
            open_part(page, i, "<h2>Buses</h2>\n", &opened);
        for (size_t bus = 0; bus < log->header.bus_count; bus++)
            write_bus(page, log, bus);
        if (log->omitted_frames)
            fprintf(page->to, "<p class=\"soft\">%llu frames of further ids are left out.</p>\n",
                    (unsigned long long)log->omitted_frames);
    }
}

void page_origin(const struct page *page)
{
    bool opened = false;
    for (size_t i = 0; i < page->log_count; i++) {
        const struct log_header *header = &page->logs[i].header;
        open_part(page, i, "<h2>Origin</h2>\n", &opened);
        const time_t start_s = (time_t)(header->start_utc_ns / 1000000000);
        struct tm utc;
        char date[64];
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S UTC", gmtime_r(&start_s, &utc));
        fprintf(page->to,
                "<p>Started %s with vplant %s (model %s); %zu signals, logged every %g ms.</p>\n<p><code>",
                date, page_text(page, header->version), page_text(page, header->model), header->channel_count,
                log_time_s(header, header->every_ticks) * 1e3);
        for (size_t at = 0; at < header->arguments.size; at += strlen(header->arguments.bytes + at) + 1)
            fprintf(page->to, "%s%s", at ? " --set " : "", page_text(page, header->arguments.bytes + at));
        fputs("</code></p>\n<p class=\"soft\">Input files:", page->to);
        for (size_t k = 0; k < header->source_count; k++)
            fprintf(page->to, "%s %s", k ? "," : "", page_text(page, header->sources[k].path));
        fprintf(page->to,
                "</p>\n<details><summary>The run's configuration</summary><pre>%s</pre></details>\n",
                page_text(page, header->resolved.bytes));
    }
}
