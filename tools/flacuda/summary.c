#include "summary.h"

#include <stdio.h>

#include "allocate.h"
#include "messages.h"
#include "os/process.h"

// Short text by value, so that several can be arguments of one call.
struct phrase {
    char text[320];
};

static struct phrase size_phrase(double bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1000;
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.3g %s", bytes, units[unit]);
    return phrase;
}

static struct phrase backends_phrase(const flacuda_stats *stats) {
    struct phrase phrase = {"cpu"};
    double gpu = (double)stats->gpu_pcm_bytes, cpu = (double)stats->cpu_pcm_bytes;
    if (gpu > 0 && cpu > 0)
        snprintf(phrase.text, sizeof phrase.text, "cuda (%s) %.0f%% and cpu %.0f%%",
                 stats->gpu_name, 100 * gpu / (gpu + cpu), 100 * cpu / (gpu + cpu));
    else if (stats->gpu_name && cpu == 0)
        snprintf(phrase.text, sizeof phrase.text, "cuda (%s)", stats->gpu_name);
    return phrase;
}

static bool is_given(flacuda_position position) {
    return position.samples > 0 || position.seconds > 0;
}

// Only an encoding of whole files can be said to save anything.
static struct phrase saving_phrase(const struct report *report) {
    const struct request *request = report->request;
    struct phrase phrase = {""};
    if (report->output_bytes < report->input_bytes && !request->decodes &&
        !is_given(request->skip) && !is_given(request->until))
        snprintf(phrase.text, sizeof phrase.text, ", %.16s saved",
                 size_phrase((double)(report->input_bytes - report->output_bytes)).text);
    return phrase;
}

static void print_work(const struct report *report, const flacuda_stats *stats) {
    size_t count = report->done;
    double seconds = seconds_since_start(report);
    double input = (double)report->input_bytes, output = (double)report->output_bytes;
    struct phrase speed = size_phrase((double)report->pcm_bytes / seconds);
    if (report->request->flags & FLACUDA_DRY_RUN)
        say(VERBOSITY_ALL, "%zu %s to do; nothing was changed", count, files_word(count));
    else if (report->request->flags & FLACUDA_TEST_ONLY)
        say(VERBOSITY_ALL, "%zu %s passed, %.2f s, %s/s on %s", count, files_word(count), seconds,
            speed.text, backends_phrase(stats).text);
    else
        say(VERBOSITY_ALL, "%zu %s, %s -> %s, ratio %.3f%s, %.2f s, %s/s on %s", count,
            files_word(count), size_phrase(input).text, size_phrase(output).text,
            input > 0 ? output / input : 1, saving_phrase(report).text, seconds, speed.text,
            backends_phrase(stats).text);
}

// They may have scrolled away. The totals come after them, so that those cannot.
static void repeat_failures(const struct report *report) {
    if (report->failure_count > 0)
        say(VERBOSITY_ALL, "what failed:");
    for (size_t i = 0; i < report->failure_count; i++)
        say(VERBOSITY_ALL, "  %s", report->failures[i]);
}

static void print_counts(const struct report *report) {
    say_health_counts(report->health_counts);
    if (report->skipped > 0)
        say(VERBOSITY_ALL, "%zu of %zu files skipped", report->skipped, report->file_count);
    if (report->salvaged > 0)
        say(VERBOSITY_PROBLEMS, "%zu of %zu files failed, of which %zu salvaged", report->failed,
            report->file_count, report->salvaged);
    else if (report->failed > 0)
        say(VERBOSITY_PROBLEMS, "%zu of %zu files failed", report->failed, report->file_count);
}

void print_summary(const struct report *report, flacuda_context *context) {
    const bool has_many = report->file_count > 1;
    flacuda_stats stats = {.size = sizeof stats};
    flacuda_get_stats(context, &stats);
    if (has_many)
        repeat_failures(report);
    // A GPU that fails at its work may be faulty. Without a driver the CPU is the usual way to run,
    // which needs no explanation.
    if (stats.gpu_problem && stats.gpu_name)
        say(VERBOSITY_PROBLEMS, "warning: went on without the GPU: %s", stats.gpu_problem);
    else if (stats.gpu_problem && cuda_driver_is_loaded())
        say(VERBOSITY_ALL, "went on without the GPU: %s", stats.gpu_problem);
    if (report->done > 0)
        print_work(report, &stats);
    if (report->copied > 0)
        say(VERBOSITY_ALL, "%zu other %s copied", report->copied, files_word(report->copied));
    if (has_many)
        print_counts(report);
    if (report->unreadable > 0)
        say(VERBOSITY_PROBLEMS, "names that a search could not read: %zu", report->unreadable);
    print_passed_over(&report->passed_over);
}

// The share shows whether the longest wait mattered at all.
static void print_longest(const char *label, const flacuda_stage *stage, double thread_seconds) {
    if (stage->name)
        fprintf(stderr, "%s: %s, for %.0f%% of the threads' time\n", label, stage->name,
                100 * stage->seconds / thread_seconds);
}

void print_stage_times(flacuda_context *context) {
    flacuda_stage stage = {.size = sizeof stage}, longest_work = {0}, longest_wait = {0};
    double thread_seconds = 0;
    fprintf(stderr, "%-24s %-8s %10s\n", "stage", "time", "seconds");
    for (size_t i = 0; flacuda_get_stage(context, i, &stage) == FLACUDA_OK; i++) {
        const char *kind = stage.is_wait ? "waited" : stage.on_gpu ? "gpu" : "host";
        fprintf(stderr, "%-24s %-8s %10.4f\n", stage.name, kind, stage.seconds);
        if (stage.on_gpu)
            continue;
        thread_seconds += stage.seconds;
        flacuda_stage *longest = stage.is_wait ? &longest_wait : &longest_work;
        if (stage.seconds > longest->seconds)
            *longest = stage;
    }
    fputs("Times are summed over threads and CUDA streams.\n", stderr);
    print_longest("Worked on most", &longest_work, thread_seconds);
    print_longest("Waited on most", &longest_wait, thread_seconds);
}
