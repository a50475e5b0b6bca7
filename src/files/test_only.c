// FLACUDA_TEST_ONLY: a task that decodes its input, and writes nothing.
#include "files/file_task.h"
#include "files/read_back.h"

bool file_task_test(struct file_task *task, const char *path, struct failure *failure) {
    if (!original_open(&task->original, path, failure))
        return false;
    if (run_has(task->run, FLACUDA_DRY_RUN))
        return true;
    if (!file_task_open_input(task, failure))
        return false;
    const struct input_facts *facts = input_facts(task->input);
    if (!facts->is_flac)
        return fail(failure, FLACUDA_ERROR_INPUT, "only a FLAC file can be tested");
    if (!streaminfo_has_md5(&facts->flac.info))
        file_task_warn(task, "it has no MD5, so only the checksums of its frames are tested");
    return decode_to_end(task->input, task->run->cancelled, &task->summary.info.samples, failure) &&
           file_task_review(task, failure);
}
