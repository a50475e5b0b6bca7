// Gives a FLAC file new tags and pictures and leaves it its own frames, where those are smaller
// than ours.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/portable.h"
#include "container/source.h"
#include "files/file_task.h"
#include "files/read_back.h"
#include "format/stream_header.h"

enum { COPIED_BYTES = 1 << 20 };

// The old seek table and vendor stay, since they describe those frames.
static bool write_header(struct file_task *task, struct input_facts *old, struct failure *failure) {
    struct streaminfo info = old->flac.info;
    info.samples = task->summary.info.samples;
    if (streaminfo_has_md5(&task->summary.info))
        memcpy(info.md5, task->summary.info.md5, MD5_BYTES);
    if (!block_list_apply(&old->blocks, &task->run->given_blocks, &(bool){false}, failure))
        return false;
    const struct stream_header header = {.info = info,
                                         .seek_table = old->flac.seek_table,
                                         .blocks = &old->blocks,
                                         .padding_bytes = task->track.padding_bytes};
    if (!stream_header_check(&header, failure))
        return false;
    const size_t count = task->summary.output_bytes = stream_header_bytes(&header);
    uint8_t *bytes = malloc(count);
    if (!bytes)
        return fail_out_of_memory(failure);
    stream_header_store(&header, bytes);
    const bool ok = output_write(&task->output, 0, bytes, count, failure);
    free(bytes);
    return ok;
}

static bool copy_frames(struct file_task *task, const struct stored_flac *old,
                        struct failure *failure) {
    struct source source;
    if (!source_open(&source, task->original.fd, NULL, failure))
        return false;
    uint8_t *bytes = malloc(COPIED_BYTES);
    bool ok = bytes || fail_out_of_memory(failure);
    for (uint64_t at = old->frames_start; ok && at < old->frames_end; at += COPIED_BYTES) {
        const size_t count = (size_t)LESSER(old->frames_end - at, COPIED_BYTES);
        ok = file_run_check_alive(task->run, failure) &&
             source_read(&source, at, bytes, count, failure) &&
             output_write(&task->output, task->summary.output_bytes, bytes, count, failure);
        task->summary.output_bytes += count;
    }
    free(bytes);
    return ok;
}

bool file_task_retag(struct file_task *task, struct failure *failure) {
    struct output *output = &task->output;
    if (ftruncate(output->fd, 0) != 0)
        return fail_errno(failure, "cannot write %s", output->path);
    const struct input_options options = file_task_input_options(task);
    struct input *input = input_open(task->original.fd, &options, failure);
    struct input_facts *old = input ? input_facts(input) : NULL;
    const bool ok = old && write_header(task, old, failure) &&
                    copy_frames(task, &old->flac, failure) &&
                    output_flush(output, task->summary.output_bytes, failure);
    input_close(input);
    return ok;
}

bool file_task_check_retagged(struct file_task *task, struct failure *failure) {
    const struct file_run *run = task->run;
    if (!sync_for_reading(task->output.fd, failure))
        return false;
    struct input *flac = open_flac(task->output.fd, run->cancelled, failure);
    const bool ok = flac && decode_to_end(flac, run->cancelled, &(uint64_t){0}, failure) &&
                    block_list_equal(&input_facts(flac)->blocks, task->track.blocks);
    input_close(flac);
    return ok || (file_run_check_alive(run, failure) && fail_to_read_back(failure));
}
