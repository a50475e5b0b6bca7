#include "os/windows/streams.h"

#include <stdlib.h>
#include <wchar.h>

#include "base/portable.h"
#include "os/windows/native_path.h"

enum { LIST_BYTES = 64 * 1024, STEP_BYTES = 16 * 1024 };

static bool is_main_stream(const FILE_STREAM_INFO *stream) {
    return stream->StreamName[1] == L':'; // as in "::$DATA"
}

static struct file open_stream(struct file file, const FILE_STREAM_INFO *stream, DWORD rights,
                               DWORD disposition) {
    wchar_t *path = native_path_of_file(file);
    const size_t length = path ? wcslen(path) : 0;
    const size_t added = stream->StreamNameLength / sizeof *path;
    wchar_t *whole = path ? calloc(length + added + 1, sizeof *whole) : NULL;
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (whole) {
        wmemcpy(wcscpy(whole, path) + length, stream->StreamName, added);
        handle = CreateFileW(whole, rights, SHARE_ALL, NULL, disposition, 0, NULL);
    }
    free(whole);
    free(path);
    return file_of(handle);
}

static bool copy_bytes(struct file from, struct file to, uint64_t count) {
    uint8_t step[STEP_BYTES];
    for (uint64_t done = 0; done < count; done += STEP_BYTES) {
        const size_t now = (size_t)LESSER(count - done, STEP_BYTES);
        if (!file_read_at(from, done, step, now, &(struct failure){0}) ||
            !file_write_at(to, done, step, now))
            return false;
    }
    return file_truncate(to, count) && file_sync(to);
}

static bool copy_stream(struct file from, struct file to, const FILE_STREAM_INFO *stream) {
    const struct file source = open_stream(from, stream, GENERIC_READ, OPEN_EXISTING);
    const struct file target =
        file_is_open(source) ? open_stream(to, stream, GENERIC_WRITE, OPEN_ALWAYS) : NO_FILE;
    const bool is_copied =
        file_is_open(target) && copy_bytes(source, target, (uint64_t)stream->StreamSize.QuadPart);
    release(source);
    release(target);
    return is_copied;
}

static bool copy_listed(struct file from, struct file to, uint8_t *list, struct failure *failure) {
    if (!GetFileInformationByHandleEx(handle_of(from), FileStreamInfo, list, LIST_BYTES))
        return GetLastError() == ERROR_HANDLE_EOF || was_unsupported() ||
               fail_os(failure, "cannot list the alternate data streams");
    for (;;) {
        const FILE_STREAM_INFO *stream = (const FILE_STREAM_INFO *)list;
        if (stream->StreamNameLength && !is_main_stream(stream) && !copy_stream(from, to, stream))
            return fail_os(failure, "cannot keep an alternate data stream");
        if (!stream->NextEntryOffset)
            return true;
        list += stream->NextEntryOffset;
    }
}

bool copy_streams(struct file from, struct file to, struct failure *failure) {
    uint8_t *list = calloc(LIST_BYTES, 1);
    const bool is_copied =
        list ? copy_listed(from, to, list, failure) : fail_out_of_memory(failure);
    free(list);
    return is_copied;
}
