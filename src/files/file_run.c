#include "files/file_run.h"

#include <stdlib.h>
#include <string.h>

#include "base/cancel.h"
#include "base/portable.h"
#include "os/names.h"

// A FLAC input's MD5 proves our decoder, where there is one. Before the input is given up for a
// file that has no such proof in it, libFLAC decodes it too.
static void choose_checks(const struct file_run *run, struct input_options *options) {
    const bool tests = run_has(run, FLACUDA_TEST_ONLY);
    if (tests)
        options->on_damage = DAMAGE_IS_LISTED;
    else if (run_has(run, FLACUDA_SALVAGE))
        options->on_damage = DAMAGE_IS_SALVAGED;
    if (!tests && !run->decodes)
        options->asks_libflac = LIBFLAC_WITHOUT_MD5;
    else if (run->settings.verify || run_has(run, FLACUDA_DELETE_INPUT))
        options->asks_libflac = LIBFLAC_ALWAYS;
}

struct input_options file_run_input_options(const struct file_run *run) {
    struct input_options options = {.raw = run->options.raw ? &run->raw : NULL,
                                    .ignore_chunk_sizes = run_has(run, FLACUDA_IGNORE_CHUNK_SIZES),
                                    .trust_chunk_sizes = run_has(run, FLACUDA_TRUST_CHUNK_SIZES),
                                    .trust_frames = run_has(run, FLACUDA_TRUST_FRAMES),
                                    .charset = run->options.charset,
                                    .no_channel_map = run_has(run, FLACUDA_NO_CHANNEL_MAP),
                                    .is_test = run_has(run, FLACUDA_TEST_ONLY),
                                    .drops_tags =
                                        run->decodes && !run_has(run, FLACUDA_DELETE_INPUT),
                                    .cancelled = run->cancelled};
    choose_checks(run, &options);
    if (run_has(run, FLACUDA_CUSTOM_SERIAL_NUMBER) && (run->decodes || options.is_test))
        options.ogg_serial = &run->options.serial_number;
    if (run_has(run, FLACUDA_KEEP_FOREIGN_METADATA))
        options.foreign_metadata = FOREIGN_KEEP;
    else if (run_has(run, FLACUDA_KEEP_FOREIGN_METADATA_IF_PRESENT))
        options.foreign_metadata = FOREIGN_KEEP_IF_PRESENT;
    return options;
}

static bool has_value(void *unused, struct tag tag) {
    (void)unused;
    return tag.bytes > tag.name_bytes;
}

bool file_run_begin(struct file_run *run, struct failure *failure) {
    // A field that was left blank must not erase an input's value.
    if (!block_list_filter_tags(&run->given_blocks, has_value, NULL, failure))
        return false;
    run->claims = settle_claims(run->files, run->file_count, run->options.flags, failure);
    if (!run->claims)
        return false;
    write_vendor(run->vendor, &run->settings);
    run->nameless_drafts = nameless_files_work();
    run->lock = (struct lock)LOCK_INITIALIZER;
    run->first_failed = SIZE_MAX;
    return true;
}

bool file_run_end(struct file_run *run, bool reached_the_end, struct failure *failure) {
    free(run->claims);
    if (atomic_load(&run->stopped))
        return file_run_check_alive(run, failure);
    if (reached_the_end && run->first_failed != SIZE_MAX)
        *failure = run->first_failure;
    return reached_the_end && run->first_failed == SIZE_MAX;
}

static const char *input_name(const flacuda_file *files, size_t index) {
    const char *input = file_at(files, index, 0).input;
    return input ? input : "standard input";
}

static bool check_not_stopped(const struct file_run *run, struct failure *failure) {
    return !atomic_load(&run->stopped) ||
           fail(failure, FLACUDA_ERROR_CALLBACK, "a callback ended the run");
}

bool file_run_check_alive(const struct file_run *run, struct failure *failure) {
    return check_not_stopped(run, failure) && check_not_cancelled(run->cancelled, failure);
}

bool file_run_check_claim(const struct file_run *run, size_t index, struct failure *failure) {
    const struct claim *claim = &run->claims[index];
    const char *rival = input_name(run->files, claim->rival);
    switch (claim->result) {
    case CLAIM_GRANTED:
        break;
    case CLAIM_REPEATED:
        return fail(failure, FLACUDA_OK, "it is listed more than once");
    case CLAIM_SHARED_INPUT:
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "it can be read only once");
    case CLAIM_SHARED_OUTPUT:
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "it would have the same output as %s", rival);
    case CLAIM_OUTPUT_IS_INPUT:
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "its output would replace the input %s",
                    rival);
    }
    return true;
}

static void remember_failure(struct file_run *run, const flacuda_file_result *result) {
    // Of a long path only the end is given, to leave room for the cause.
    const size_t room = sizeof run->first_failure.message / 2;
    const char *name = input_name(run->listed, result->index);
    name += GREATER(strlen(name), room) - room;
    run->first_failed = result->index;
    fail(&run->first_failure, result->status, "%s: %s", name, result->message);
}

void file_run_report_result(struct file_run *run, flacuda_file_result *result) {
    result->result_count = run->result_count;
    lock_take(&run->lock);
    run->files_done++;
    if (result->status != FLACUDA_OK && result->index < run->first_failed)
        remember_failure(run, result);
    // The call's own status reports a cancel. The files that happened to be open get no result.
    if (run->options.on_result && result->status != FLACUDA_ERROR_CANCELLED &&
        !atomic_load(&run->stopped) && run->options.on_result(run->options.user, result) != 0)
        atomic_store(&run->stopped, true);
    lock_release(&run->lock);
}

bool file_run_report_progress(struct file_run *run, uint64_t pcm_bytes_done, double fraction) {
    lock_take(&run->lock);
    const flacuda_progress progress = {.size = sizeof progress,
                                       .files_done = run->files_done,
                                       .pcm_bytes_done = pcm_bytes_done,
                                       .fraction = fraction,
                                       .file_count = run->result_count};
    if (run->options.on_progress && !atomic_load(&run->stopped) &&
        run->options.on_progress(run->options.user, &progress) != 0)
        atomic_store(&run->stopped, true);
    lock_release(&run->lock);
    return !atomic_load(&run->stopped);
}
