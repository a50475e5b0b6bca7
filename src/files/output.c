#include "files/output.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "base/portable.h"
#include "os/names.h"
#include "os/pipe.h"

static bool fail_to_write(const struct output *output, struct failure *failure) {
    return fail_os(failure, "cannot write %s", output->path);
}

static bool locate_stdout(struct output *output, struct failure *failure) {
    output->kind = OUTPUT_STDOUT;
    output->path = "standard output";
    output->exists = status_of_file(file_standard_output(), &output->status);
    return output->exists || fail_to_write(output, failure);
}

// The link stays, and the file that it points to is replaced.
static bool follow_link(struct output *output, struct failure *failure) {
    if (!status_of_target(output->path, &output->status))
        return fail_os(failure, "cannot follow the link %s", output->path);
    struct file_status standard; // /dev/stdout is a link to standard output
    if (status_of_file(file_standard_output(), &standard) && same_file(&standard, &output->status))
        return locate_stdout(output, failure);
    if (output->status.kind != FILE_REGULAR)
        return true;
    output->link_target = path_resolve(output->path);
    if (!output->link_target)
        return fail_os(failure, "cannot follow the link %s", output->path);
    output->path = output->link_target;
    return true;
}

bool output_locate(struct output *output, const char *path, struct failure *failure) {
    *output = NO_OUTPUT;
    if (!path)
        return locate_stdout(output, failure);
    output->path = path;
    output->exists = status_of_name(path, &output->status);
    if (!output->exists)
        return (os_last_error() == OS_ERROR_NOT_FOUND && *path) ||
               fail_os(failure, "cannot create %s", path);
    if (output->status.kind == FILE_SYMBOLIC_LINK && !follow_link(output, failure))
        return false;
    if (output->status.kind == FILE_FOLDER)
        return fail(failure, FLACUDA_ERROR_IO, "the output is a folder: %s", path);
    if (output->kind == OUTPUT_FILE && output->status.kind != FILE_REGULAR)
        output->kind = OUTPUT_SPECIAL;
    return true;
}

bool output_is_occupied(const struct output *output) {
    return output->kind == OUTPUT_SPECIAL ? output->status.kind == FILE_DISK
                                          : output->kind == OUTPUT_FILE && output->exists;
}

bool output_is_pipe(const struct output *output) {
    return output->status.kind == FILE_PIPE || output->status.kind == FILE_SOCKET;
}

bool output_open(struct output *output, struct draft_options options, const atomic_bool *cancelled,
                 struct failure *failure) {
    output->cancelled = cancelled;
    if (output->kind == OUTPUT_FILE) {
        const bool created = draft_create(&output->draft, output->path, options, failure);
        output->file = output->draft.file;
        output->seekable = true;
        return created;
    }
    if (output->kind == OUTPUT_STDOUT)
        output->file = file_standard_output();
    else if (!pipe_open_for_writing(&output->file, output->path, output->status.kind, cancelled,
                                    failure))
        return false;
    output->seekable =
        file_get_position(output->file, &output->start) && !file_appends(output->file);
    return true;
}

bool output_write(struct output *output, uint64_t offset, const void *bytes, size_t count,
                  struct failure *failure) {
    if (!output->seekable)
        return pipe_write(output->file, output->path, output->status.kind, bytes, count,
                          output->cancelled, failure);
    return file_write_at(output->file, output->start + offset, bytes, count) ||
           fail_to_write(output, failure);
}

static bool write_for_sink(void *output, uint64_t offset, const void *bytes, size_t count,
                           struct failure *failure) {
    return output_write(output, offset, bytes, count, failure);
}

static bool move_end_of_draft(void *user, uint64_t from, uint64_t to, uint64_t count,
                              struct failure *failure) {
    enum { STEP_BYTES = 1 << 20 };
    struct output *output = user;
    uint8_t *step = malloc(STEP_BYTES);
    bool ok = step || fail_out_of_memory(failure);
    for (uint64_t done = 0; ok && done < count; done += STEP_BYTES) {
        const size_t now = (size_t)LESSER(count - done, STEP_BYTES);
        const uint64_t at = to > from ? count - done - now : done; // so that none is overwritten
        ok = check_not_cancelled(output->cancelled, failure) &&
             file_read_at(output->file, from + at, step, now, failure) &&
             output_write(output, to + at, step, now, failure);
    }
    free(step);
    return ok && (file_truncate(output->file, to + count) || fail_to_write(output, failure));
}

struct sink output_as_sink(struct output *output) {
    return (struct sink){write_for_sink, output, .seekable = output->seekable,
                         .move_end = output->kind == OUTPUT_FILE ? move_end_of_draft : NULL};
}

bool output_start_again(struct output *output, struct failure *failure) {
    return file_truncate(output->file, 0) || fail_to_write(output, failure);
}

bool output_flush(struct output *output, uint64_t bytes, struct failure *failure) {
    // Whoever writes to standard output next goes on from the end of these bytes.
    if (output->kind == OUTPUT_STDOUT && output->seekable)
        file_set_position(output->file, output->start + bytes);
    return file_check_writes(output->file) || fail_to_write(output, failure);
}

// Whether standard output is a file that has only grown, so that cutting it back restores it.
static bool can_take_back(const struct output *output) {
    return output->seekable && output->status.kind == FILE_REGULAR &&
           output->start == output->status.bytes;
}

void output_close(struct output *output, bool is_complete) {
    if (output->kind == OUTPUT_FILE)
        draft_close(&output->draft);
    else if (output->kind == OUTPUT_SPECIAL)
        file_close(&output->file);
    else if (!is_complete && can_take_back(output))
        file_truncate(output->file, output->start); // if this fails too, the first failure is told
    free(output->link_target);
}
