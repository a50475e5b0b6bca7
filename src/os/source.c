#include "os/source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/cancel.h"
#include "base/portable.h"
#include "os/pipe.h"

enum {
    FILE_WINDOW_BYTES = 4096,
    FIRST_WINDOW_BYTES = 12 << 10, // holds an ordinary header, its padding and what follows
    PIPE_WINDOW_BYTES = 1 << 20,
};

struct source source_of_file(struct file file, const struct file_status *status,
                             const atomic_bool *cancelled) {
    struct source source = {
        .file = file, .size = SOURCE_UNKNOWN_SIZE, .held = UINT64_MAX, .cancelled = cancelled};
    if (status->kind == FILE_REGULAR) {
        // Another program may have read part of a redirected file already.
        uint64_t position;
        if (file.handle == file_standard_input().handle && file_get_position(file, &position))
            source.base = LESSER(position, status->bytes);
        source.seekable = true;
        source.size = status->bytes - source.base;
    } else if (status->kind == FILE_PIPE) {
        pipe_enlarge(file, PIPE_WINDOW_BYTES);
    }
    return source;
}

bool source_open(struct source *source, struct file file, const atomic_bool *cancelled,
                 struct failure *failure) {
    struct file_status status;
    if (!status_of_file(file, &status))
        return fail_os(failure, "cannot read");
    *source = source_of_file(file, &status, cancelled);
    return true;
}

struct source source_of_memory(const void *bytes, size_t count, const atomic_bool *cancelled) {
    return (struct source){.file = NO_FILE,
                           .memory = count ? bytes : "",
                           .seekable = true,
                           .size = count,
                           .held = UINT64_MAX,
                           .cancelled = cancelled};
}

struct source source_of_callback(source_callback *callback, void *user, uint64_t size) {
    return (struct source){.file = NO_FILE,
                           .callback = callback,
                           .user = user,
                           .seekable = size != SOURCE_UNKNOWN_SIZE,
                           .size = size,
                           .held = UINT64_MAX};
}

void source_release(struct source *source) {
    free(source->window);
    source->window = NULL;
    source->window_count = source->window_capacity = 0;
}

static bool fail_at_early_end(const struct source *source, struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_IO, "the input ends before its %" PRIu64 " bytes",
                source->size);
}

static bool read_by_callback(const struct source *source, uint64_t offset, uint8_t *bytes,
                             size_t count, struct failure *failure) {
    for (size_t done = 0, got; done < count; done += got) {
        if (!source->callback(source->user, offset + done, bytes + done, count - done, &got,
                              failure))
            return false;
        if (!got)
            return fail_at_early_end(source, failure);
    }
    return true;
}

bool source_read(const struct source *source, uint64_t offset, void *bytes, size_t count,
                 struct failure *failure) {
    if (source->callback)
        return read_by_callback(source, offset, bytes, count, failure);
    if (!source->memory)
        return file_read_at(source->file, source->base + offset, bytes, count, failure);
    if (count > source->size - LESSER(offset, source->size))
        return fail_at_early_end(source, failure);
    if (count)
        memcpy(bytes, source->memory + offset, count);
    return check_not_cancelled(source->cancelled, failure);
}

static bool reserve_window(struct source *source, size_t capacity) {
    if (capacity <= source->window_capacity)
        return true;
    uint8_t *window = realloc(source->window, capacity);
    if (!window)
        return fail_out_of_memory(&source->failure);
    source->window = window;
    source->window_capacity = capacity;
    return true;
}

static bool fill_from_file(struct source *source, uint64_t offset, size_t count) {
    const size_t least = offset ? FILE_WINDOW_BYTES : FIRST_WINDOW_BYTES;
    count = (size_t)LESSER(GREATER(count, least), source->size - offset);
    source->window_start = offset;
    source->window_count = count;
    return check_not_cancelled(source->cancelled, &source->failure) &&
           reserve_window(source, count) &&
           source_read(source, offset, source->window, count, &source->failure);
}

// Adds whatever the pipe has to the window, or finds its end. A callback may wait for all that it
// is asked for, so that is nothing past `wanted_end`.
static bool read_pipe(struct source *source, uint64_t wanted_end) {
    uint8_t *bytes = source->window + source->window_count;
    const size_t room = source->window_capacity - source->window_count;
    const uint64_t offset = source->window_start + source->window_count;
    size_t got;
    if (source->callback
            ? !source->callback(source->user, offset, bytes,
                                (size_t)LESSER(room, wanted_end - offset), &got, &source->failure)
            : !pipe_read(source->file, bytes, room, &got, source->cancelled, &source->failure))
        return false;
    source->window_count += got;
    if (got == 0)
        source->size = source->window_start + source->window_count;
    return true;
}

static void discard_before(struct source *source, uint64_t offset) {
    const size_t spent = (size_t)LESSER(offset - source->window_start, source->window_count);
    source->window_start += spent;
    source->window_count -= spent;
    memmove(source->window, source->window + spent, source->window_count);
}

static bool fill_from_pipe(struct source *source, uint64_t offset, size_t count) {
    if (offset < source->window_start)
        return fail(&source->failure, FLACUDA_ERROR_IO, "cannot go back in a pipe");
    const uint64_t first = GREATER(LESSER(offset, source->held), source->window_start);
    if (source->held < offset && offset + count - first > MAX_HELD_BYTES)
        return false;
    // With room to spare, the bytes that are kept seldom have to move.
    const size_t needed = (size_t)(offset - first) + count;
    if (needed + needed / 4 > source->window_capacity &&
        !reserve_window(source, GREATER(needed + needed / 2, PIPE_WINDOW_BYTES)))
        return false;
    while (source->size == SOURCE_UNKNOWN_SIZE &&
           source->window_start + source->window_count < offset + count) {
        if (source->window_count == source->window_capacity)
            discard_before(source, first);
        if (!read_pipe(source, offset + count))
            return false;
    }
    return true;
}

struct view source_view(struct source *source, uint64_t offset, size_t count) {
    const struct view nothing = {(const uint8_t *)"", 0};
    if (source->failure.status || offset >= source->size || !count)
        return nothing;
    count = (size_t)LESSER(count, source->size - offset);
    if (source->memory)
        return (struct view){source->memory + offset, count};
    const bool held = offset >= source->window_start &&
                      offset + count <= source->window_start + source->window_count;
    if (!held && !(source->seekable ? fill_from_file : fill_from_pipe)(source, offset, count))
        return nothing;
    if (offset >= source->size)
        return nothing;
    return (struct view){source->window + (offset - source->window_start),
                         (size_t)LESSER(count, source->size - offset)};
}

bool source_matches(struct source *source, uint64_t offset, const void *bytes, size_t count) {
    const struct view view = source_view(source, offset, count);
    return view.count == count && memcmp(view.bytes, bytes, count) == 0;
}

bool source_reaches(struct source *source, uint64_t end) {
    if (source->size == SOURCE_UNKNOWN_SIZE && end > source->window_start)
        return source_view(source, end - 1, 1).count == 1;
    return end <= source->size;
}

uint64_t source_skip_zeros(struct source *source, uint64_t offset, uint64_t limit) {
    uint64_t zeros = 0;
    for (bool goes_on = true; goes_on;) {
        const struct view view =
            source_view(source, offset + zeros, (size_t)LESSER(limit - zeros, FILE_WINDOW_BYTES));
        size_t count = 0;
        while (count < view.count && !view.bytes[count])
            count++;
        zeros += count;
        goes_on = count == FILE_WINDOW_BYTES;
    }
    return offset + zeros;
}

uint64_t source_hold(struct source *source, uint64_t offset) {
    const uint64_t previous = source->held;
    source->held = LESSER(previous, offset);
    return previous;
}

void source_end_hold(struct source *source, uint64_t previous) {
    source->held = previous;
}

uint64_t source_earliest(const struct source *source) {
    return source->seekable ? 0 : source->window_start;
}

bool source_copy(struct source *source, uint64_t offset, void *bytes, size_t count, size_t *got,
                 struct failure *failure) {
    if (source->seekable) {
        *got = (size_t)LESSER(count, source->size - LESSER(offset, source->size));
        return source_read(source, offset, bytes, *got, failure);
    }
    const struct view view = source_view(source, offset, count);
    memcpy(bytes, view.bytes, *got = view.count);
    return true;
}
