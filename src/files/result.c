// What the caller is told of a task, however it ended.
#include <stdlib.h>

#include "files/file_task.h"

static flacuda_file_result describe(const struct file_task *task, const struct failure *failure) {
    flacuda_file_result result = {
        .size = sizeof result,
        .index = task->index,
        .message = "",
        .samples = task->summary.info.samples,
        .output_bytes = failure && !task->is_published ? 0 : task->summary.output_bytes,
        .input_deleted = task->input_deleted};
    if (failure) {
        result.outcome = failure->status ? FLACUDA_FILE_FAILED : FLACUDA_FILE_SKIPPED;
        result.status = failure->status;
        result.message = failure->message;
    } else if (run_has(task->run, FLACUDA_DRY_RUN)) {
        result.outcome = FLACUDA_FILE_PLANNED;
        result.samples = task->range.samples == FLACUDA_UNKNOWN_LENGTH ? 0 : task->range.samples;
    } else if (run_has(task->run, FLACUDA_TEST_ONLY)) {
        result.outcome = FLACUDA_FILE_TESTED;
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
    // An input's flaws were told by the run that encoded it, and matter again only to its deletion.
    const bool is_told = task->resumes && !run_has(task->run, FLACUDA_DELETE_INPUT);
    const size_t input_warnings = facts && !is_told ? facts->warnings.count : 0;
    const char *warnings[input_warnings + MAX_TASK_WARNINGS];
    for (size_t i = 0; i < input_warnings; i++)
        warnings[result.warning_count++] = facts->warnings.texts[i];
    for (size_t i = 0; !is_told && i < task->warning_count; i++)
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
