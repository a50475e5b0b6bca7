// One call of flacuda_encode_files: what its files share, and the way back to the caller.
#pragma once

#include "api/api.h"
#include "engine/track.h"
#include "files/claims.h"
#include "os/lock.h"

struct file_run {
    struct track_list list;
    const flacuda_file *files;
    struct claim *claims;
    flacuda_settings settings;
    flacuda_file_options options;
    flacuda_raw_format raw;
    struct api_metadata metadata;
    struct block_list given_blocks; // the caller's tags and pictures
    char vendor[256]; // names the version and the settings, so that FLACUDA_IN_PLACE can resume
    bool nameless_drafts;
    const atomic_bool *cancelled;
    atomic_bool stopped; // by a callback

    struct lock lock; // held during callbacks, and for the fields below
    size_t files_done;
    size_t first_failed; // the lowest index, or SIZE_MAX
    struct failure first_failure;
};

static inline bool run_has(const struct file_run *run, uint64_t flags) {
    return run->options.flags & flags;
}

// For messages.
const char *file_run_input_name(const struct file_run *run, size_t index);

// Fails once the run has been cancelled or stopped.
bool file_run_check_alive(const struct file_run *run, struct failure *failure);

void file_run_report_result(struct file_run *run, const flacuda_file_result *result);
bool file_run_report_progress(struct track_list *list, uint64_t pcm_bytes_done, double fraction);
