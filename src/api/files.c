// The entry point: checks the caller's arguments, then hands the files to the engine as tracks.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "files/file_task.h"
#include "format/text.h"

enum { KNOWN_FLAGS = FLACUDA_TRUST_FRAMES * 2 - 1 };

static bool check_flags(const struct file_run *run, struct failure *failure) {
    const flacuda_file_options *options = &run->options;
    const bool has_range =
        options->skip.origin != FLACUDA_ORIGIN_NONE || options->until.origin != FLACUDA_ORIGIN_NONE;
    const char *problem = NULL;
    if (options->flags & ~(uint64_t)KNOWN_FLAGS)
        problem = "a file flag is unknown to this release";
    else if (run_has(run, FLACUDA_IGNORE_CHUNK_SIZES) && run_has(run, FLACUDA_TRUST_CHUNK_SIZES))
        problem = "chunk sizes cannot be both ignored and trusted";
    else if (run_has(run, FLACUDA_TEST_ONLY) &&
             run_has(run, FLACUDA_IN_PLACE | FLACUDA_DELETE_INPUT))
        problem = "a test neither replaces nor deletes its input";
    else if (run_has(run, FLACUDA_TEST_ONLY | FLACUDA_IN_PLACE) && (has_range || options->raw))
        problem = "only whole FLAC files can be tested or recompressed in place";
    else if (run_has(run,
                     FLACUDA_KEEP_FOREIGN_METADATA | FLACUDA_KEEP_FOREIGN_METADATA_IF_PRESENT) &&
             has_range)
        problem = "foreign metadata cannot be kept for a part of the audio";
    return !problem || fail(failure, FLACUDA_ERROR_ARGUMENT, "%s", problem);
}

static bool import_options(struct file_run *run, const flacuda_file_options *options,
                           struct failure *failure) {
    return caller_import(&run->options, sizeof run->options, options, "flacuda_file_options",
                         failure) &&
           caller_import(&run->raw, sizeof run->raw, run->options.raw, "flacuda_raw_format",
                         failure) &&
           caller_check_unset(run->raw.reserved, "flacuda_raw_format", failure) &&
           caller_check_unset(run->options.skip.reserved | run->options.until.reserved,
                              "flacuda_position", failure) &&
           text_check_charset(run->options.charset, failure) && check_flags(run, failure) &&
           range_check_options(&run->options, failure) &&
           api_import_metadata(&run->metadata, &run->given_blocks, run->options.metadata, failure);
}

static bool check_files(const flacuda_file *files, size_t count, struct failure *failure) {
    if (count && !caller_require(files, "files", failure))
        return false;
    for (size_t i = 0; i < count; i++) {
        flacuda_file file;
        if (!caller_import(&file, sizeof file, caller_element(files, i), "flacuda_file", failure))
            return false;
    }
    return true;
}

// Names each setting that can change the bytes and is not at its default.
static void write_vendor(struct file_run *run) {
    const flacuda_settings *settings = &run->settings;
    const struct {
        const char *name;
        long long value, usual;
    } fields[] = {
        {"lax", settings->lax != 0, 0},
        {"md5", settings->md5 != 0, 1},
        {"block", settings->block_size, FLACUDA_BY_LEVEL},
        {"order", settings->max_lpc_order, FLACUDA_BY_LEVEL},
        {"precision", settings->precision, FLACUDA_BY_LEVEL},
        {"min-partition", settings->min_partition_order, FLACUDA_BY_LEVEL},
        {"max-partition", settings->max_partition_order, FLACUDA_BY_LEVEL},
        {"stereo", settings->stereo, FLACUDA_STEREO_BY_LEVEL},
        {"lpc", settings->lpc, FLACUDA_LPC_BY_LEVEL},
        {"delay", settings->max_delay, 0},
    };
    snprintf(run->vendor, sizeof run->vendor, "flacuda %s level=%d", FLACUDA_VERSION,
             settings->level);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const size_t used = strlen(run->vendor);
        if (fields[i].value != fields[i].usual)
            snprintf(run->vendor + used, sizeof run->vendor - used, " %s=%lld", fields[i].name,
                     fields[i].value);
    }
}

static bool encode_all(struct file_run *run, flacuda_context *context, struct failure *failure) {
    run->claims = settle_claims(run->files, run->list.count, run->options.flags, failure);
    if (!run->claims)
        return false;
    write_vendor(run);
    run->nameless_drafts = nameless_drafts_work();
    run->cancelled = engine_cancel_flag(context);

    const bool ran = engine_run(context, &run->list, failure);
    free(run->claims);
    if (atomic_load(&run->stopped))
        return file_run_check_alive(run, failure);
    if (ran && run->first_failed != SIZE_MAX)
        *failure = run->first_failure;
    return ran && run->first_failed == SIZE_MAX;
}

flacuda_status flacuda_encode_files(flacuda_context *context, const flacuda_settings *settings,
                                    const flacuda_file_options *options, const flacuda_file *files,
                                    size_t count) {
    struct file_run run = {
        .list = {.count = count, .open = file_task_open, .progress = file_run_report_progress},
        .files = files,
        .lock = LOCK_INITIALIZER,
        .first_failed = SIZE_MAX};
    struct failure failure;
    const bool done = caller_require(context, "context", &failure) &&
                      api_import_settings(&run.settings, settings, &failure) &&
                      import_options(&run, options, &failure) &&
                      check_files(files, count, &failure) &&
                      (!count || encode_all(&run, context, &failure));
    api_metadata_free(&run.metadata);
    block_list_free(&run.given_blocks);
    return done ? FLACUDA_OK : api_report(&failure);
}
