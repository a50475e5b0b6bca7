// The end of a task: the checks, and their order, that stand between an input and its loss.
#include <unistd.h>

#include "base/wait.h"
#include "core/files/attributes.h"
#include "core/files/file_task.h"
#include "core/files/folder.h"
#include "core/files/identity.h"
#include "core/files/read_back.h"

static bool copies_times(const struct file_task *task) {
    return original_is_named_file(&task->original) &&
           !run_has(task->run, FLACUDA_NO_PRESERVE_MODTIME);
}

bool file_task_copies_permissions(const struct file_task *task) {
    return task->fate == INPUT_IS_REPLACED || copies_times(task);
}

static bool copy_attributes(const struct file_task *task, struct failure *failure) {
    const struct original *from = &task->original;
    const int to = task->output.fd;
    return (task->fate != INPUT_IS_REPLACED || copy_ownership(from, to, failure)) &&
           (!file_task_copies_permissions(task) || copy_permissions(from, to, failure)) &&
           (!copies_times(task) || copy_times(from, to, failure));
}

static bool check_old_output(const struct file_task *task, struct failure *failure) {
    const struct output *output = &task->output;
    return !run_has(task->run, FLACUDA_ONLY_SAME_AUDIO) ||
           !task->run->claims[task->index].may_replace || access(output->path, F_OK) != 0 ||
           holds_same_audio(output->path, &task->track, &task->summary) ||
           fail(failure, FLACUDA_ERROR_EXISTS, "the output exists, and may hold other audio: %s",
                output->path);
}

static bool publish(struct file_task *task, struct failure *failure) {
    const bool may_replace =
        task->fate == INPUT_IS_REPLACED || task->run->claims[task->index].may_replace;
    task->is_published = draft_publish(&task->output.draft, may_replace, failure);
    return task->is_published;
}

static bool publish_over_input(struct file_task *task, struct failure *failure) {
    struct output *output = &task->output;
    if (!sync_and_read_back(output->fd, &task->track, &task->summary, failure) ||
        !draft_stage(&output->draft, failure) || !sync_folder_of(output->path, false, failure) ||
        !original_check_untouched(&task->original, output->path, failure) ||
        !publish(task, failure))
        return false;
    // Should this fail, a power cut would at worst bring the old file back.
    sync_folder_of(output->path, false, &(struct failure){0});
    return true;
}

static bool publish_and_delete_input(struct file_task *task, struct failure *failure) {
    const struct output *output = &task->output;
    if (!sync_and_read_back(output->fd, &task->track, &task->summary, failure) ||
        !original_check_untouched(&task->original, task->original.path, failure) ||
        !publish(task, failure) ||
        !sync_folder_of(output->path, run_has(task->run, FLACUDA_CREATE_FOLDERS), failure))
        return false;
    if (!path_names(output->path, output->fd))
        return fail(failure, FLACUDA_ERROR_IO, "the input is not deleted: something replaced %s",
                    output->path);
    task->input_deleted = original_delete(&task->original, failure);
    return task->input_deleted;
}

// Ctrl-C also ends the program that feeds a pipe, and that must not pass for the audio's end.
static bool check_not_interrupted(const struct file_task *task, struct failure *failure) {
    return (S_ISREG(task->original.status.st_mode) ||
            wait_for_signal_handlers(task->run->cancelled, failure)) &&
           file_run_check_alive(task->run, failure);
}

static bool finish(struct file_task *task, struct failure *failure) {
    if (!range_finish(&task->range, task->input, task->summary.samples, failure) ||
        !input_finish(task->input, failure) || !check_not_interrupted(task, failure) ||
        !original_check_unchanged(&task->original, failure) || !file_task_review(task, failure) ||
        !output_flush(&task->output, task->summary.output_bytes, failure))
        return false;
    if (task->output.kind != OUTPUT_FILE)
        return true;
    if (run_has(task->run, FLACUDA_IN_PLACE) &&
        task->summary.output_bytes >= (uint64_t)task->original.status.st_size)
        return file_task_leave_in_place(task, "it would not get smaller", failure);
    if (!check_old_output(task, failure) || !copy_attributes(task, failure))
        return false;
    switch (task->fate) {
    case INPUT_IS_REPLACED:
        return publish_over_input(task, failure);
    case INPUT_IS_DELETED:
        return publish_and_delete_input(task, failure);
    default:
        return publish(task, failure);
    }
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
