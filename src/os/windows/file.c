#include "os/file.h"

#include "base/portable.h"
#include "os/windows/device.h"
#include "os/windows/native_path.h"
#include "os/windows/read_only.h"

struct file file_standard_input(void) {
    return file_of(GetStdHandle(STD_INPUT_HANDLE));
}

struct file file_standard_output(void) {
    return file_of(GetStdHandle(STD_OUTPUT_HANDLE));
}

struct file file_open(const char *path) {
    return open_existing(path, GENERIC_READ, 0);
}

// The system itself waits for a lease to end.
struct file file_open_waiting(const char *path) {
    return file_open(path);
}

void file_close(struct file *file) {
    release(*file);
    *file = NO_FILE;
}

// A process may have millions of handles.
unsigned count_free_descriptors(unsigned enough) {
    return enough;
}

static OVERLAPPED at_offset(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

bool file_read_at(struct file file, uint64_t offset, void *bytes, size_t count,
                  struct failure *failure) {
    for (size_t done = 0; done < count;) {
        OVERLAPPED place = at_offset(offset + done);
        DWORD got = 0;
        if (!ReadFile(handle_of(file), (uint8_t *)bytes + done,
                      (DWORD)LESSER(count - done, MAX_TRANSFER_BYTES), &got, &place) &&
            GetLastError() != ERROR_HANDLE_EOF)
            return fail_os(failure, "cannot read");
        if (got == 0)
            return fail(failure, FLACUDA_ERROR_IO, "the file shrank while it was being read");
        done += got;
    }
    return true;
}

bool file_write_at(struct file file, uint64_t offset, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        OVERLAPPED place = at_offset(offset + done);
        DWORD written;
        if (!WriteFile(handle_of(file), (const uint8_t *)bytes + done,
                       (DWORD)LESSER(count - done, MAX_TRANSFER_BYTES), &written, &place))
            return false;
        done += written;
    }
    return true;
}

// Seeking a pipe would seem to succeed.
bool file_get_position(struct file file, uint64_t *position) {
    LARGE_INTEGER found = {0};
    const bool has_position =
        GetFileType(handle_of(file)) == FILE_TYPE_DISK
            ? SetFilePointerEx(handle_of(file), (LARGE_INTEGER){0}, &found, FILE_CURRENT)
            : is_on_null_device(file);
    if (has_position)
        *position = (uint64_t)found.QuadPart;
    return has_position;
}

void file_set_position(struct file file, uint64_t position) {
    SetFilePointerEx(handle_of(file), (LARGE_INTEGER){.QuadPart = (LONGLONG)position}, NULL,
                     FILE_BEGIN);
}

static bool may_write_anywhere(struct file file) {
    FILE_ACCESS_INFORMATION granted = {FILE_WRITE_DATA};
    NtQueryInformationFile(handle_of(file), &(IO_STATUS_BLOCK){0}, &granted, sizeof granted,
                           FileAccessInformation);
    return granted.AccessFlags & FILE_WRITE_DATA;
}

bool file_appends(struct file file) {
    return !may_write_anywhere(file);
}

bool file_truncate(struct file file, uint64_t bytes) {
    FILE_END_OF_FILE_INFO end = {{.QuadPart = (LONGLONG)bytes}};
    return SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo, &end, sizeof end);
}

// Closing a handle reports no such errors. Only flushing does.
bool file_check_writes(struct file file) {
    return GetFileType(handle_of(file)) != FILE_TYPE_DISK || !is_on_network(file) ||
           FlushFileBuffers(handle_of(file));
}

// Flushing takes the right to write. There is no call that drops an open file from the cache.
bool file_sync(struct file file) {
    if (may_write_anywhere(file))
        return FlushFileBuffers(handle_of(file));
    const bool was_read_only = file_set_read_only(file, false);
    const struct file writable = reopen(file, GENERIC_WRITE);
    if (was_read_only)
        file_set_read_only(file, true);
    const bool is_synced = file_is_open(writable) && FlushFileBuffers(handle_of(writable));
    release(writable);
    return is_synced;
}
