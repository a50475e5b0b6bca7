// An output that exists already: whether it is this input's finished work, and so spares the
// encoding, and whether it is enough to delete the input for.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/portable.h"
#include "files/file_task.h"
#include "files/read_back.h"
#include "os/identity.h"

enum { COMPARED_SAMPLES = 16384 };

struct earlier_output {
    int fd;
    struct stat status;
    struct input *flac;
};

static bool refuse_output(const struct file_task *task, const char *reason,
                          struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_EXISTS, "the output exists, but %s: %s", reason,
                task->output.path);
}

// Words a failure that was met in the output, which would otherwise pass for the input's.
static bool blame_output(const struct file_task *task, struct failure *failure) {
    const struct failure cause = *failure;
    if (cause.status == FLACUDA_ERROR_CANCELLED || cause.status == FLACUDA_ERROR_RESOURCES)
        return false;
    return fail(failure, FLACUDA_ERROR_EXISTS,
                "the output exists, but is not a whole FLAC file: %s: %s", task->output.path,
                cause.message);
}

static bool open_earlier(const struct file_task *task, struct earlier_output *earlier,
                         struct failure *failure) {
    earlier->fd = open(task->output.path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (earlier->fd < 0 || fstat(earlier->fd, &earlier->status) != 0)
        return fail_errno(failure, "the output exists, but cannot be read: %s", task->output.path);
    if (task->fate == INPUT_IS_DELETED && !sync_for_reading(earlier->fd, failure))
        return false;
    earlier->flac = open_flac(earlier->fd, task->run->cancelled, failure);
    return earlier->flac || blame_output(task, failure);
}

static void close_earlier(struct earlier_output *earlier) {
    input_close(earlier->flac);
    if (earlier->fd >= 0)
        close(earlier->fd);
}

static bool check_nothing_is_stray(const struct file_task *task, struct earlier_output *earlier,
                                   struct failure *failure) {
    return !input_facts(earlier->flac)->audio_left_behind ||
           refuse_output(task, "has unknown bytes after its audio", failure);
}

static bool compare_samples(struct file_task *task, struct input *flac, uint8_t *ours,
                            uint8_t *theirs, struct failure *failure) {
    uint64_t position = 0;
    for (size_t got = COMPARED_SAMPLES, held; got == COMPARED_SAMPLES; position += got) {
        const size_t wanted = (size_t)LESSER(task->range.samples - position, COMPARED_SAMPLES);
        if (!file_run_check_alive(task->run, failure) ||
            !range_read(&task->range, task->input, position, wanted, ours, &got, failure))
            return false;
        if (!input_read(flac, position, COMPARED_SAMPLES, theirs, &held, failure))
            return blame_output(task, failure);
        if (held != got || memcmp(ours, theirs, got * SAMPLE_BYTES(task->track.plan.format)) != 0)
            return refuse_output(task, "holds other audio", failure);
    }
    return file_task_finish_input(task, position, failure) &&
           (input_finish(flac, failure) || blame_output(task, failure));
}

static bool compare_audio(struct file_task *task, struct earlier_output *earlier,
                          struct failure *failure) {
    const size_t bytes = COMPARED_SAMPLES * SAMPLE_BYTES(task->track.plan.format);
    uint8_t *pcm = malloc(2 * bytes);
    const bool ok = pcm ? compare_samples(task, earlier->flac, pcm, pcm + bytes, failure)
                        : fail_out_of_memory(failure);
    free(pcm);
    return ok && check_nothing_is_stray(task, earlier, failure);
}

// An output gets its input's modification time as it is finished, and any write would change that.
// Its end is looked at all the same, since a power cut can keep the time and lose the data.
static bool stamps_show_it_is_done(const struct file_task *task,
                                   const struct earlier_output *earlier) {
    const struct stat *input = &task->original.status, *output = &earlier->status;
    const struct input_facts *facts = input_facts(earlier->flac);
    return original_is_named_file(&task->original) && !task->range.is_partial &&
           compare_times(output->st_mtim, input->st_mtim) == 0 &&
           compare_times(output->st_ctim, input->st_ctim) >= 0 &&
           facts->flac.info.samples == task->range.samples &&
           ends_with_last_frame(earlier->fd, facts);
}

static bool delete_input(struct file_task *task, const struct earlier_output *earlier,
                         struct failure *failure) {
    if (run_has(task->run, FLACUDA_DRY_RUN))
        return true;
    struct stat now;
    if (fstat(earlier->fd, &now) != 0 || !is_untouched(&now, &earlier->status))
        return refuse_output(task, "changed while it was being read", failure);
    if (!file_task_hand_over_owner(task, earlier->fd, failure))
        return false;
    if (task->fate == INPUT_IS_DELETED &&
        !(sync_for_reading(earlier->fd, failure) && file_task_delete_input(task, &now, failure)))
        return false;
    return fail(failure, FLACUDA_OK, "the output exists%s: %s",
                task->input_deleted ? ", and the input is now deleted" : "", task->output.path);
}

static bool resume(struct file_task *task, struct earlier_output *earlier,
                   struct failure *failure) {
    struct input_facts *facts = input_facts(earlier->flac);
    if (!same_format(facts->format, task->track.plan.format))
        return refuse_output(task, "holds other audio", failure);
    if (task->fate == INPUT_STAYS)
        return (stamps_show_it_is_done(task, earlier) || compare_audio(task, earlier, failure)) &&
               file_task_skip_as_done(task, failure);
    if (!compare_audio(task, earlier, failure) || !file_task_review(task, failure))
        return false;
    if (task->fate == INPUT_STAYS)
        return file_task_skip_as_done(task, failure);
    // Tags of other names, such as a player's ratings, do no harm.
    bool lacks_some;
    if (!block_list_apply(&facts->blocks, task->track.blocks, &lacks_some, failure))
        return false;
    return lacks_some ? refuse_output(task, "lacks some of the tags, pictures or chunks", failure)
                      : delete_input(task, earlier, failure);
}

bool file_task_skip_as_done(const struct file_task *task, struct failure *failure) {
    return fail(failure, FLACUDA_OK, "the output exists: %s", task->output.path);
}

bool file_task_resume(struct file_task *task, struct failure *failure) {
    struct earlier_output earlier = {.fd = -1};
    const bool ok = (task->fate == INPUT_STAYS || file_task_review(task, failure)) &&
                    open_earlier(task, &earlier, failure) && resume(task, &earlier, failure);
    close_earlier(&earlier);
    return ok;
}

bool file_task_resume_without_input(struct file_task *task, struct failure *failure) {
    struct earlier_output earlier = {.fd = -1};
    bool is_whole = open_earlier(task, &earlier, failure);
    if (is_whole && !ends_with_last_frame(earlier.fd, input_facts(earlier.flac)))
        is_whole = decode_to_end(earlier.flac, task->run->cancelled, &(uint64_t){0}, failure) ||
                   blame_output(task, failure);
    close_earlier(&earlier);
    return is_whole && file_task_skip_as_done(task, failure);
}
