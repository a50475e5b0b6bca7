// Prints each file's result as it comes, shows progress, and keeps the totals.
#pragma once

#include "health.h"
#include "passed_over.h"
#include "request.h"

struct report {
    const struct request *request;
    const flacuda_file *files;
    size_t file_count, first_copy;
    uint64_t flags; // as the library got them
    bool stdout_is_terminal;
    double start_seconds, progress_seconds;

    size_t done, copied, skipped, failed;
    size_t salvaged;                    // of those that failed
    size_t health_counts[HEALTH_KINDS]; // under -t
    char **failures;                    // as they were printed, with those of folders
    size_t failure_count;
    size_t unreadable;
    struct passed_over passed_over;
    bool warned;                                   // of something other than a file
    int stdout_error;                              // an errno
    uint64_t pcm_bytes, input_bytes, output_bytes; // of the files that were done
};

struct report start_report(const struct request *request);
double seconds_since_start(const struct report *report);

// Problems that are found before the library is called.
void report_warning(struct report *report, const char *path, const char *warning);
void report_unreadable(struct report *report, const char *path, const char *cause);

// The library's callbacks; `user` is the report.
int report_result(void *user, const flacuda_file_result *result);
int report_progress(void *user, const flacuda_progress *progress);
