// The end of a task: the checks, and their order, that stand between an input and its loss.
#include <unistd.h>

#include "files/attributes.h"
#include "files/file_task.h"
#include "files/folder.h"
#include "files/read_back.h"
#include "os/access.h"
#include "os/identity.h"
#include "os/wait.h"

// An output is open to no more people than its input, or than the file that had its name.
static bool find_access(const struct file_task *task, struct access *access) {
    const struct original *original = &task->original;
    const struct output *output = &task->output;
    struct stat old = output->status;
    struct access limit;
    if (task->copies_access)
        access_read(access, original->fd, NULL, &original->status);
    const bool may_replace = output->exists || task->run->claims[task->index].may_replace;
    if (!may_replace || (stat(output->path, &old) != 0 && !output->exists))
        return task->copies_access;
    access_read(task->copies_access ? &limit : access, -1, output->path, &old);
    if (task->copies_access) {
        access_narrow(access, &limit);
    } else if (S_ISREG(original->status.st_mode) &&
               !run_has(task->run, FLACUDA_NO_PRESERVE_MODTIME)) {
        access_read(&limit, original->fd, NULL, &original->status);
        access_narrow(access, &limit);
    }
    return true;
}

static bool set_access(const struct file_task *task, int fd, struct failure *failure) {
    struct access access;
    return !find_access(task, &access) || access_apply(&access, fd, failure);
}

bool file_task_hand_over_owner(struct file_task *task, int fd, struct failure *failure) {
    struct access access;
    find_access(task, &access);
    if (!copy_ownership(&task->original, fd, failure)) {
        const struct failure cause = *failure;
        if (cause.status == FLACUDA_ERROR_RESOURCES ||
            !file_task_spare_input(task, cause.message, failure))
            return false;
    }
    return access_apply(&access, fd, failure);
}

static bool copy_attributes(struct file_task *task, struct failure *failure) {
    const struct original *from = &task->original;
    const int to = task->output.fd;
    if (original_is_named_file(from) && !run_has(task->run, FLACUDA_NO_PRESERVE_MODTIME) &&
        !copy_times(from, to, failure))
        return false;
    if (task->fate == INPUT_IS_DELETED)
        return file_task_hand_over_owner(task, to, failure);
    return (task->fate != INPUT_IS_REPLACED || copy_ownership(from, to, failure)) &&
           set_access(task, to, failure);
}

static bool check_old_output(const struct file_task *task, struct failure *failure) {
    const struct output *output = &task->output;
    return !run_has(task->run, FLACUDA_ONLY_SAME_AUDIO) ||
           !task->run->claims[task->index].may_replace || access(output->path, F_OK) != 0 ||
           states_same_audio(output->path, &task->summary) ||
           fail(failure, FLACUDA_ERROR_EXISTS, "the output exists, and may hold other audio: %s",
                output->path);
}

static bool publish(struct file_task *task, struct failure *failure) {
    const bool may_replace =
        task->fate == INPUT_IS_REPLACED || task->run->claims[task->index].may_replace;
    task->is_published = draft_publish(&task->output.draft, may_replace, failure);
    return task->is_published;
}

static bool read_back(struct file_task *task, struct failure *failure) {
    return sync_and_read_back(task->output.fd, &task->track, &task->summary, task->run->cancelled,
                              failure);
}

static bool publish_over_input(struct file_task *task, struct failure *failure) {
    struct output *output = &task->output;
    original_close(&task->original);
    if (!draft_stage(&output->draft, failure) || !sync_folder_of(output->path, false, failure) ||
        !original_check_untouched(&task->original, output->path, failure) ||
        !publish(task, failure))
        return false;
    // Should this fail, a power cut would at worst bring the old file back.
    sync_folder_of(output->path, false, &(struct failure){0});
    return true;
}

// A file's new tags need not wait for its audio to shrink, nor cost it its smaller frames.
static bool replace_input(struct file_task *task, struct failure *failure) {
    const struct track_summary *summary = &task->summary;
    const struct stored_flac *old = &input_facts(task->input)->flac;
    const bool in_place = run_has(task->run, FLACUDA_IN_PLACE);
    if (in_place && !task->changes_blocks &&
        summary->output_bytes >= (uint64_t)task->original.status.st_size)
        return file_task_leave_in_place(task, "it would not get smaller", failure);
    const bool keeps_frames =
        in_place && task->changes_blocks && !run_has(task->run, FLACUDA_CUSTOM_SEEK_TABLE) &&
        summary->output_bytes - summary->header_bytes > old->frames_end - old->frames_start;
    return (!keeps_frames || file_task_retag(task, failure)) && copy_attributes(task, failure) &&
           (keeps_frames ? file_task_check_retagged(task, failure) : read_back(task, failure)) &&
           publish_over_input(task, failure);
}

bool file_task_delete_input(struct file_task *task, const struct stat *output,
                            struct failure *failure) {
    const char *path = task->output.path;
    if (!sync_folder_of(path, run_has(task->run, FLACUDA_CREATE_FOLDERS), failure))
        return false;
    struct stat named;
    if (lstat(path, &named) != 0 || !same_file(&named, output) || !same_contents(&named, output))
        return fail(failure, FLACUDA_ERROR_IO, "the input is not deleted: something replaced %s",
                    path);
    task->input_deleted = original_delete(&task->original, failure);
    return task->input_deleted;
}

static bool publish_and_delete_input(struct file_task *task, struct failure *failure) {
    return read_back(task, failure) &&
           original_check_untouched(&task->original, task->original.path, failure) &&
           publish(task, failure) &&
           file_task_delete_input(task, &task->output.draft.named, failure);
}

// Ctrl-C also ends the program that feeds a pipe, and that must not pass for the audio's end.
static bool check_not_interrupted(const struct file_task *task, struct failure *failure) {
    return (S_ISREG(task->original.status.st_mode) ||
            wait_for_signal_handlers(task->run->cancelled, failure)) &&
           file_run_check_alive(task->run, failure);
}

bool file_task_finish_input(struct file_task *task, uint64_t samples, struct failure *failure) {
    return range_finish(&task->range, task->input, samples, failure) &&
           input_finish(task->input, failure) && check_not_interrupted(task, failure) &&
           original_check_unchanged(&task->original, failure);
}

static bool finish(struct file_task *task, struct failure *failure) {
    if (!file_task_finish_input(task, task->summary.info.samples, failure) ||
        !file_task_review(task, failure) ||
        !output_flush(&task->output, task->summary.output_bytes, failure))
        return false;
    if (task->output.kind != OUTPUT_FILE)
        return true;
    if (!check_old_output(task, failure))
        return false;
    if (task->fate == INPUT_IS_REPLACED)
        return replace_input(task, failure);
    if (!copy_attributes(task, failure))
        return false;
    return task->fate == INPUT_IS_DELETED ? publish_and_delete_input(task, failure)
                                          : publish(task, failure);
}

void file_task_close(struct track *track, const struct track_summary *summary,
                     const struct failure *failure) {
    struct file_task *task = (struct file_task *)track;
    struct failure late_failure;
    if (summary) {
        task->summary = *summary;
        failure = finish(task, &late_failure) ? NULL : &late_failure;
    }
    file_task_end(task, failure);
}
