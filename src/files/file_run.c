#include "files/file_run.h"

#include <string.h>

#include "base/portable.h"
#include "os/wait.h"

const char *file_run_input_name(const struct file_run *run, size_t index) {
    const char *input = file_at(run->files, index, 0).input;
    return input ? input : "standard input";
}

static bool check_not_stopped(const struct file_run *run, struct failure *failure) {
    return !atomic_load(&run->stopped) ||
           fail(failure, FLACUDA_ERROR_CALLBACK, "a callback ended the run");
}

bool file_run_check_alive(const struct file_run *run, struct failure *failure) {
    return check_not_stopped(run, failure) && check_not_cancelled(run->cancelled, failure);
}

static void remember_failure(struct file_run *run, const flacuda_file_result *result) {
    // Of a long path only the end is given, to leave room for the cause.
    const size_t room = sizeof run->first_failure.message / 2;
    const char *name = file_run_input_name(run, result->index);
    name += GREATER(strlen(name), room) - room;
    run->first_failed = result->index;
    fail(&run->first_failure, result->status, "%s: %s", name, result->message);
}

void file_run_report_result(struct file_run *run, const flacuda_file_result *result) {
    lock_take(&run->lock);
    run->files_done++;
    if (result->outcome == FLACUDA_FILE_FAILED && result->index < run->first_failed)
        remember_failure(run, result);
    // A cancel is the whole run's news, not that of each file that happened to be open.
    if (run->options.on_result && result->status != FLACUDA_ERROR_CANCELLED &&
        !atomic_load(&run->stopped) && run->options.on_result(run->options.user, result) != 0)
        atomic_store(&run->stopped, true);
    lock_release(&run->lock);
}

bool file_run_report_progress(struct track_list *list, uint64_t pcm_bytes_done, double fraction) {
    struct file_run *run = (struct file_run *)list;
    lock_take(&run->lock);
    const flacuda_progress progress = {.size = sizeof progress,
                                       .files_done = run->files_done,
                                       .pcm_bytes_done = pcm_bytes_done,
                                       .fraction = fraction};
    if (run->options.on_progress && !atomic_load(&run->stopped) &&
        run->options.on_progress(run->options.user, &progress) != 0)
        atomic_store(&run->stopped, true);
    lock_release(&run->lock);
    return !atomic_load(&run->stopped);
}
