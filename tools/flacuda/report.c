#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "json.h"
#include "messages.h"
#include "os/clock.h"
#include "os/terminal.h"
#include "text.h"

static const double PROGRESS_INTERVAL_SECONDS = 0.2;

struct report start_report(const struct request *request) {
    return (struct report){.request = request,
                           .stdout_is_terminal = stdout_is_terminal(),
                           .start_seconds = clock_seconds()};
}

double seconds_since_start(const struct report *report) {
    return clock_seconds() - report->start_seconds;
}

static const char *input_name(const flacuda_file *file) {
    return file->input ? file->input : "standard input";
}

static void say_warning(const char *path, const char *warning) {
    say(VERBOSITY_PROBLEMS, "%s: warning: %s", path, warning);
}

static const char *plan_verb(const struct request *request) {
    if (request->flags & FLACUDA_DELETE_INPUT)
        return request->decodes ? "decode and delete " : "encode and delete ";
    return request->decodes ? "decode " : "encode ";
}

static void print_plan(const struct request *request, const flacuda_file *file, bool is_copy) {
    char *line;
    if (is_copy)
        line = CONCATENATE("copy ", file->input, " -> ", file->output);
    else if (request->flags & FLACUDA_TEST_ONLY)
        line = CONCATENATE("test ", input_name(file));
    else if (request->flags & FLACUDA_IN_PLACE)
        line = CONCATENATE("recompress ", input_name(file));
    else
        line = CONCATENATE(plan_verb(request), input_name(file), " -> ",
                           file->output ? file->output : "standard output");
    char *safe = printable(line);
    write_text(stdout, safe);
    putchar('\n');
    free(safe);
    free(line);
}

// Prints a line for --json or --dry-run, and flushes it. Returns false if standard output has
// failed.
static bool print_result(struct report *report, flacuda_file file,
                         const flacuda_file_result *result) {
    const struct request *request = report->request;
    if (!request->json && result->outcome != FLACUDA_FILE_PLANNED)
        return true;
    if (report->stdout_is_terminal)
        clear_progress_line();
    if (request->json)
        print_json_result(&file, result);
    else
        print_plan(request, &file, result->index >= report->first_copy);
    if (!report->stdout_error)
        report->stdout_error = flush_stdout();
    return report->stdout_error == 0;
}

void report_warning(struct report *report, const char *path, const char *warning) {
    say_warning(path, warning);
    report->warned = true;
}

// Takes `line`, and keeps it for the summary.
static void say_failure(struct report *report, char *line) {
    say(VERBOSITY_PROBLEMS, "%s", line);
    APPEND(report->failures, report->failure_count, line);
}

void report_unreadable(struct report *report, const char *path, const char *cause) {
    const flacuda_file_result result = {
        .outcome = FLACUDA_FILE_FAILED, .status = FLACUDA_ERROR_IO, .message = cause};
    say_failure(report, CONCATENATE(path, ": ", result.message));
    print_result(report, (flacuda_file){.input = path}, &result);
    report->unreadable++;
}

static const char *advice_on_existing_output(uint64_t flags) {
    if (flags & FLACUDA_ONLY_SAME_AUDIO)
        return " (it could be an input; to replace it, name it with -o)";
    if (flags & FLACUDA_SKIP_EXISTING)
        return " (-f replaces it, without --skip-existing)";
    return flags & FLACUDA_OVERWRITE ? "" : " (-f replaces it)";
}

static void report_failure(struct report *report, const char *name,
                           const flacuda_file_result *result) {
    const bool is_salvaged = result->outcome == FLACUDA_FILE_SALVAGED;
    report->failed++;
    report->salvaged += is_salvaged;
    // Any other run stops at the first damage, so it has no verdict on the whole file.
    if (health_is_fault(result->health) && (is_salvaged || (report->flags & FLACUDA_TEST_ONLY))) {
        say_failure(report, CONCATENATE(name, ": ", health_words(result->health),
                                        is_salvaged ? ", and salvaged: " : ": ", result->message));
        say_damage(name, result);
    } else {
        const bool exists = result->status == FLACUDA_ERROR_EXISTS;
        say_failure(report, CONCATENATE(name, ": ", result->message,
                                        exists ? advice_on_existing_output(report->flags) : ""));
    }
}

static void report_skip(struct report *report, const char *name,
                        const flacuda_file_result *result) {
    report->skipped++;
    if (report->file_count == 1)
        say(VERBOSITY_ALL, "%s: skipped: %s", name, result->message);
}

static void report_done(struct report *report, const char *name,
                        const flacuda_file_result *result) {
    report->done++;
    report->pcm_bytes += result->pcm_bytes;
    report->input_bytes += result->input_bytes;
    report->output_bytes += result->output_bytes;
    if (result->outcome == FLACUDA_FILE_TESTED)
        say(VERBOSITY_ALL, "%s: %s", name, health_words(result->health));
}

int report_result(void *user, const flacuda_file_result *result) {
    struct report *report = user;
    const flacuda_file file = {.input = report->files[result->index].input,
                               .output = result->output};
    const char *name = input_name(&file);
    report->file_count = result->result_count;
    for (size_t i = 0; i < result->warning_count; i++)
        say_warning(name, result->warnings[i]);

    if (report->flags & FLACUDA_TEST_ONLY)
        report->health_counts[result->health]++;
    if (result->status != FLACUDA_OK)
        report_failure(report, name, result);
    else if (result->outcome == FLACUDA_FILE_SKIPPED)
        report_skip(report, name, result);
    else if (result->outcome == FLACUDA_FILE_COPIED)
        report->copied++;
    else
        report_done(report, name, result);
    return !print_result(report, file, result);
}

int report_progress(void *user, const flacuda_progress *progress) {
    struct report *report = user;
    double seconds = seconds_since_start(report);
    if (seconds < report->progress_seconds + PROGRESS_INTERVAL_SECONDS)
        return 0;
    report->progress_seconds = seconds;

    char estimate[48] = "";
    if (progress->fraction > 0) {
        double left = seconds * (1 - progress->fraction) / progress->fraction;
        unsigned long whole = (unsigned long)(left < 1e9 ? left + 0.5 : 1e9);
        snprintf(estimate, sizeof estimate, ", %d%%, %lu:%02lu left",
                 (int)(100 * progress->fraction), whole / 60, whole % 60);
    }
    char line[PROGRESS_LINE_BYTES];
    double megabytes = 1e-6 * (double)progress->pcm_bytes_done;
    snprintf(line, sizeof line, "%zu/%zu files, %.0f MB, %.0f MB/s%s", progress->files_done,
             progress->file_count, megabytes, megabytes / seconds, estimate);
    show_progress_line(line);
    return 0;
}
