// One call of flacuda_encode_files or flacuda_decode_files: what its files share, and the callbacks
// to the caller.
#pragma once

#include <stdatomic.h>

#include "container/input_options.h"
#include "files/claims.h"
#include "files/vendor.h"
#include "format/metadata.h"
#include "os/lock.h"
#include "tags/cue_sheet.h"

struct file_run {
    // The caller's arguments, checked and in this release's layout.
    const flacuda_file *listed; // but this is the caller's own array: read it with file_at
    size_t listed_count;
    bool decodes; // the call is flacuda_decode_files
    flacuda_settings settings;
    flacuda_file_options options;
    flacuda_raw_format raw;
    struct block_list given_blocks; // tags and pictures
    struct cue_sheet given_sheet;   // to embed
    const flacuda_seek_rule *seek_rules;
    size_t seek_rule_count, padding_bytes;

    // Set by errands_plan.
    const flacuda_file *files; // those listed, with each cue sheet replaced by its tracks
    size_t file_count, result_count;

    // Set by file_run_begin, but for `cancelled`, which planning needs.
    struct claim *claims; // one for each file
    char vendor[VENDOR_BYTES];
    bool nameless_drafts;
    const atomic_bool *cancelled;
    atomic_bool stopped; // by a callback

    struct lock lock; // held during callbacks, and for the fields below
    size_t files_done;
    size_t first_failed; // the lowest index of a file that failed, or SIZE_MAX
    struct failure first_failure;
};

// Whether the caller gave any of these flags.
static inline bool run_has(const struct file_run *run, uint64_t flags) {
    return run->options.flags & flags;
}

static inline bool run_keeps_foreign_metadata(const struct file_run *run) {
    return run_has(run, FLACUDA_KEEP_FOREIGN_METADATA | FLACUDA_KEEP_FOREIGN_METADATA_IF_PRESENT);
}

// How the run's options say that inputs are to be read.
struct input_options file_run_input_options(const struct file_run *run);

// If this succeeds, call file_run_end.
bool file_run_begin(struct file_run *run, struct failure *failure);

// Returns whether every file was done or skipped. Unless `reached_the_end`, `failure` already says
// what cut the run short.
bool file_run_end(struct file_run *run, bool reached_the_end, struct failure *failure);

// Fails once the run has been cancelled, or stopped by a callback.
bool file_run_check_alive(const struct file_run *run, struct failure *failure);

// Fails if this file would get in another's way. A file that is only listed twice is skipped.
bool file_run_check_claim(const struct file_run *run, size_t index, struct failure *failure);

void file_run_report_result(struct file_run *run, flacuda_file_result *result);

// Returns false once a callback has stopped the run.
bool file_run_report_progress(struct file_run *run, uint64_t pcm_bytes_done, double fraction);
