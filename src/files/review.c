// A task's warnings, and whether they or anything left behind must stop it or spare its input.
#include <stdarg.h>
#include <stdio.h>

#include "files/file_task.h"

void file_task_warn(struct file_task *task, const char *format, ...) {
    if (task->warning_count < MAX_TASK_WARNINGS)
        task->warning_count++;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(task->warnings[task->warning_count - 1], sizeof task->warnings[0], format, arguments);
    va_end(arguments);
}

static const char *reason_to_spare_input(const struct file_task *task) {
    const struct input_facts *facts = input_facts(task->input);
    if (task->range.is_partial || facts->audio_left_behind)
        return "the output would lack some of its audio";
    if (facts->width_in_doubt)
        return "its header leaves the size of a sample in doubt";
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
        facts->warnings.count + task->warning_count == 0)
        return true;
    return fail(failure, FLACUDA_ERROR_INPUT, "a warning counts as an error: %s",
                facts->warnings.count ? facts->warnings.texts[0] : task->warnings[0]);
}

bool file_task_leave_in_place(struct file_task *task, const char *reason, struct failure *failure) {
    if (task->changes_blocks)
        file_task_warn(task, "the given tags and pictures are not added: %s", reason);
    return check_warnings(task, failure) && fail(failure, FLACUDA_OK, "%s", reason);
}

bool file_task_spare_input(struct file_task *task, const char *reason, struct failure *failure) {
    task->fate = INPUT_STAYS;
    file_task_warn(task, "the input is not deleted: %s", reason);
    return check_warnings(task, failure);
}

bool file_task_review(struct file_task *task, struct failure *failure) {
    const char *reason = task->fate == INPUT_STAYS ? NULL : reason_to_spare_input(task);
    if (!reason)
        return check_warnings(task, failure);
    if (task->fate == INPUT_IS_DELETED)
        return file_task_spare_input(task, reason, failure);
    if (!run_has(task->run, FLACUDA_IN_PLACE))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "the input is not replaced: %s", reason);
    file_task_warn(task, "the input is not replaced: %s", reason);
    return file_task_leave_in_place(task, reason, failure);
}
