// FLACUDA_TEST_ONLY: a task that decodes its input, and writes nothing.
#include <stdlib.h>

#include "base/portable.h"
#include "core/files/file_task.h"

enum { TEST_PIECE_SAMPLES = 16384 };

static bool decode_to_end(struct file_task *task, uint8_t *pcm, struct failure *failure) {
    const uint64_t total = input_facts(task->input)->samples;
    uint64_t *done = &task->summary.samples;
    for (size_t got = TEST_PIECE_SAMPLES; got == TEST_PIECE_SAMPLES && *done < total; *done += got)
        if (!file_run_check_alive(task->run, failure) ||
            !input_read(task->input, *done, LESSER(total - *done, TEST_PIECE_SAMPLES), pcm, &got,
                        failure))
            return false;
    return input_finish(task->input, failure);
}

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
    if (facts->lacks_md5)
        file_task_warn(task, "it has no MD5, so only the checksums of its frames are tested");
    uint8_t *pcm = malloc(TEST_PIECE_SAMPLES * SAMPLE_BYTES(facts->format));
    const bool decoded = pcm ? decode_to_end(task, pcm, failure) : fail_out_of_memory(failure);
    free(pcm);
    return decoded && file_task_review(task, failure);
}
