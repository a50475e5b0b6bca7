// The end of a task: the checks, and their order, that stand between an input and its loss.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/wait.h"
#include "core/files/attributes.h"
#include "core/files/file_task.h"
#include "core/files/folder.h"
#include "core/files/identity.h"
#include "core/files/read_back.h"

void file_task_warn(struct file_task *task, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(task->warnings[task->warning_count++], sizeof task->warnings[0], format, arguments);
    va_end(arguments);
}

static const char *reason_to_spare_input(const struct file_task *task) {
    const struct input_facts *facts = input_facts(task->input);
    if (task->range.is_partial || facts->audio_left_behind)
        return "the output would lack some of its audio";
    if (facts->metadata_left_behind)
        return "the output would lack some of its metadata";
    if (task->output.kind != OUTPUT_FILE)
        return "the output is not a file that can be read back";
    if (original_is_linked(&task->original) ||
        (task->fate == INPUT_IS_REPLACED && task->output.link_target))
        return "it is linked";
    return NULL;
}

static bool check_warnings(const struct file_task *task, struct failure *failure) {
    const struct input_facts *facts = input_facts(task->input);
    if (!run_has(task->run, FLACUDA_WARNINGS_AS_ERRORS) ||
        facts->warning_count + task->warning_count == 0)
        return true;
    return fail(failure, FLACUDA_ERROR_INPUT, "a warning counts as an error: %s",
                facts->warning_count ? facts->warnings[0] : task->warnings[0]);
}

bool file_task_leave_in_place(struct file_task *task, const char *reason, struct failure *failure) {
    if (task->run->adds_blocks)
        file_task_warn(task, "the given tags and pictures are not added: %s", reason);
    return check_warnings(task, failure) && fail(failure, FLACUDA_OK, "%s", reason);
}

bool file_task_review(struct file_task *task, struct failure *failure) {
    const char *reason = task->fate == INPUT_STAYS ? NULL : reason_to_spare_input(task);
    if (!reason)
        return check_warnings(task, failure);
    if (task->fate == INPUT_IS_DELETED) {
        task->fate = INPUT_STAYS;
        file_task_warn(task, "the input is not deleted: %s", reason);
        return check_warnings(task, failure);
    }
    if (!run_has(task->run, FLACUDA_IN_PLACE))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "the input is not replaced: %s", reason);
    file_task_warn(task, "the input is not replaced: %s", reason);
    return file_task_leave_in_place(task, reason, failure);
}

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

static flacuda_file_result describe(const struct file_task *task, const struct failure *failure) {
    flacuda_file_result result = {
        .size = sizeof result,
        .index = task->index,
        .message = "",
        .samples = task->summary.samples,
        .output_bytes = failure && !task->is_published ? 0 : task->summary.output_bytes,
        .input_deleted = task->input_deleted};
    if (failure) {
        result.outcome = failure->status ? FLACUDA_FILE_FAILED : FLACUDA_FILE_SKIPPED;
        result.status = failure->status;
        result.message = failure->message;
    } else if (run_has(task->run, FLACUDA_DRY_RUN)) {
        result.outcome = FLACUDA_FILE_PLANNED;
        result.samples = task->range.samples == FLACUDA_UNKNOWN_LENGTH ? 0 : task->range.samples;
    }
    if (task->input) {
        const struct audio_format format = input_facts(task->input)->format;
        result.sample_rate = format.sample_rate;
        result.channels = format.channels;
        result.bits_per_sample = format.bits;
        result.pcm_bytes = result.samples * SAMPLE_BYTES(format);
        result.input_bytes = input_bytes(task->input);
    }
    return result;
}

static void report(const struct file_task *task, const struct failure *failure) {
    flacuda_file_result result = describe(task, failure);
    const struct input_facts *facts = task->input ? input_facts(task->input) : NULL;
    const size_t input_warnings = facts ? facts->warning_count : 0;
    const char *warnings[input_warnings + MAX_TASK_WARNINGS];
    for (size_t i = 0; i < input_warnings; i++)
        warnings[result.warning_count++] = facts->warnings[i];
    for (size_t i = 0; i < task->warning_count; i++)
        warnings[result.warning_count++] = task->warnings[i];
    result.warnings = warnings;
    file_run_report_result(task->run, &result);
}

void file_task_end(struct file_task *task, const struct failure *failure) {
    output_close(&task->output, !failure);
    report(task, failure);
    if (task->input)
        input_close(task->input);
    original_close(&task->original);
    free(task);
}
