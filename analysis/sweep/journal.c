#include "analysis/sweep/journal.h"

#include "io/text/json.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define LINE_FORMAT "{ss sI ss so so}"

static const char *journal_path(struct load *load, const char *folder, struct shard shard)
{
    return arena_printf(&load->arena, "%s/journal-%zu-of-%zu.jsonl", folder, shard.number, shard.count);
}

/* A line that was cut off is passed over, and its case runs again. False for a line of another sweep. */
static bool take_line(const struct plan *plan, const json_t *line, struct case_result *results)
{
    const char *fingerprint, *verdict;
    json_int_t number;
    json_t *reason, *measures;
    if (json_unpack((json_t *)line, LINE_FORMAT, "sweep", &fingerprint, "case", &number, "verdict", &verdict,
                    "reason", &reason, "measures", &measures) != 0)
        return true;
    if (strcmp(fingerprint, plan->fingerprint) != 0)
        return false;
    int known = 0;
    while (known < VERDICT_COUNT && strcmp(case_verdict_name(known), verdict) != 0)
        known++;
    if (number < 1 || (size_t)number > plan->case_count || known == VERDICT_COUNT ||
        !json_is_string(reason) || json_array_size(measures) != plan->measure_count)
        return true;
    struct arena *arena = &plan->load->arena;
    struct case_result *result = &results[number - 1];
    *result = (struct case_result){known, arena_printf(arena, "%s", json_string_value(reason)),
                                   ARENA_NEW(arena, double, plan->measure_count)};
    for (size_t i = 0; i < plan->measure_count; i++) {
        const json_t *value = json_array_get(measures, i);
        result->measures[i] = json_is_number(value) ? json_number_value(value) : NAN;
    }
    return true;
}

bool journal_take(const struct plan *plan, FILE *file, bool whole, struct case_result *results)
{
    char *text = nullptr;
    size_t capacity = 0;
    bool ours = true, goes_on = true;
    for (ssize_t length; ours && goes_on && (length = getline(&text, &capacity, file)) > 0;) {
        json_t *line = json_loadb(text, (size_t)length, 0, nullptr);
        ours = take_line(plan, line, results);
        goes_on = whole || !line;
        json_decref(line);
    }
    free(text);
    return ours || problem_set(&plan->load->problem,
                               "is of another sweep: its files, --set or version of vplant differ; choose a "
                               "new folder with -o, or delete this one");
}

static bool read_journal(const struct plan *plan, const char *path, bool whole, struct case_result *results)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return problem_set(&plan->load->problem, "can't read %s: %s", path, strerror(errno));
    const bool ours = journal_take(plan, file, whole, results);
    fclose(file);
    return ours || problem_prefix(&plan->load->problem, "%s ", path);
}

bool journals_read(const struct plan *plan, const char *folder, struct shard shard,
                   struct case_result *results)
{
    struct load *load = plan->load;
    DIR *entries = opendir(folder);
    if (!entries)
        return problem_set(&load->problem, "can't read the folder %s: %s", folder, strerror(errno));
    const char *own_path = journal_path(load, folder, shard);
    bool sound = true;
    for (const struct dirent *entry; sound && (entry = readdir(entries));) {
        const char *path = arena_printf(&load->arena, "%s/%s", folder, entry->d_name);
        if (fnmatch("journal-*.jsonl", entry->d_name, 0) == 0)
            sound = read_journal(plan, path, shard.count == 1 || strcmp(path, own_path) == 0, results);
    }
    closedir(entries);
    return sound;
}

bool journal_open(const struct plan *plan, const char *folder, struct shard shard, struct journal *journal)
{
    struct problem *problem = &plan->load->problem;
    const char *path = journal_path(plan->load, folder, shard);
    const int descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    *journal = (struct journal){plan, path, descriptor};
    if (descriptor < 0)
        return problem_set(problem, "can't write %s: %s", path, strerror(errno));
    /* Some cluster file systems have no locks; there a second run only repeats the work. */
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return problem_set(problem, "another vplant is writing %s; wait for it, or stop it", path);
    const off_t size = lseek(descriptor, 0, SEEK_END);
    char last = '\n';
    const bool ended = size <= 0 || (pread(descriptor, &last, 1, size - 1) == 1 && last == '\n');
    return ended || write(descriptor, "\n", 1) == 1 ||
           problem_set(problem, "can't write %s: %s", path, strerror(errno));
}

int journal_add(const struct journal *journal, size_t case_index, const struct case_result *result)
{
    json_t *measures = json_array();
    for (size_t i = 0; i < journal->plan->measure_count; i++)
        json_array_append_new(measures, json_finite(result->measures[i]));
    json_t *line = json_pack(LINE_FORMAT, "sweep", journal->plan->fingerprint, "case",
                             (json_int_t)case_index + 1, "verdict", case_verdict_name(result->verdict),
                             "reason", json_text(result->reason), "measures", measures);
    char *text = json_dumps(line, JSON_COMPACT);
    const size_t length = strlen(text) + 1;
    text[length - 1] = '\n';
    const ssize_t written = write(journal->descriptor, text, length);
    const int error = written < 0 ? errno : (size_t)written < length ? ENOSPC : 0;
    free(text);
    json_decref(line);
    return error;
}

void journal_close(struct journal *journal)
{
    if (journal->descriptor >= 0)
        close(journal->descriptor);
    journal->descriptor = -1;
}
