#include "os/status.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "os/windows/device.h"
#include "os/windows/native_path.h"
#include "os/windows/times.h"

// FNV-1a of the file's true path.
static bool number_by_path(struct file file, struct file_identity *identity) {
    wchar_t *path = native_path_of_file(file);
    if (!path)
        return false;
    identity->number = UINT64_C(0xCBF29CE484222325);
    for (const wchar_t *unit = path; *unit; unit++)
        identity->number = (identity->number ^ *unit) * UINT64_C(0x100000001B3);
    free(path);
    return true;
}

// ReFS needs all 128 bits of an ID, and FAT answers only the older call.
static bool read_id(struct file file, struct file_identity *identity) {
    FILE_ID_INFO id;
    if (GetFileInformationByHandleEx(handle_of(file), FileIdInfo, &id, sizeof id)) {
        const uint8_t *bytes = id.FileId.Identifier;
        *identity =
            (struct file_identity){id.VolumeSerialNumber, load_le(bytes, 8), load_le(bytes + 8, 8)};
        return true;
    }
    BY_HANDLE_FILE_INFORMATION old;
    if (!GetFileInformationByHandle(handle_of(file), &old))
        return false;
    *identity = (struct file_identity){
        old.dwVolumeSerialNumber, .number = (uint64_t)old.nFileIndexHigh << 32 | old.nFileIndexLow};
    return true;
}

// WebDAV and some virtual drives give every file the same number.
static bool identify(struct file file, struct file_identity *identity) {
    if (!read_id(file, identity))
        return false;
    const bool has_number =
        identity->number != UINT64_MAX && (identity->number || identity->extension);
    return has_number || number_by_path(file, identity);
}

// Junctions count as links. Files that are in the cloud or deduplicated do not.
static enum file_kind kind_on_disk(struct file file, DWORD attributes) {
    FILE_ATTRIBUTE_TAG_INFO tag;
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
        GetFileInformationByHandleEx(handle_of(file), FileAttributeTagInfo, &tag, sizeof tag) &&
        IsReparseTagNameSurrogate(tag.ReparseTag))
        return FILE_SYMBOLIC_LINK;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

static bool status_on_disk(struct file file, struct file_status *status) {
    FILE_BASIC_INFO basics;
    FILE_STANDARD_INFO sizes;
    struct file_identity identity;
    if (!GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &basics, sizeof basics) ||
        !GetFileInformationByHandleEx(handle_of(file), FileStandardInfo, &sizes, sizeof sizes) ||
        !identify(file, &identity))
        return false;
    *status = (struct file_status){.kind = kind_on_disk(file, basics.FileAttributes),
                                   .identity = identity,
                                   .bytes = (uint64_t)sizes.EndOfFile.QuadPart,
                                   .name_count = sizes.NumberOfLinks,
                                   .accessed = time_of_ticks(basics.LastAccessTime.QuadPart),
                                   .modified = time_of_ticks(basics.LastWriteTime.QuadPart),
                                   .changed = time_of_ticks(basics.ChangeTime.QuadPart),
                                   .mode = basics.FileAttributes};
    return true;
}

bool status_of_file(struct file file, struct file_status *status) {
    const DWORD type = file_is_open(file) ? GetFileType(handle_of(file)) : FILE_TYPE_UNKNOWN;
    if (type == FILE_TYPE_UNKNOWN)
        return succeeds(ERROR_INVALID_HANDLE);
    if (type == FILE_TYPE_DISK)
        return status_on_disk(file, status);
    *status = (struct file_status){.kind = type == FILE_TYPE_PIPE ? FILE_PIPE : FILE_OTHER};
    return true;
}

static bool status_of_path(const char *path, DWORD flags, struct file_status *status) {
    if (is_pipe_path(path)) {
        *status = (struct file_status){.kind = FILE_PIPE};
        return true;
    }
    const struct file file = open_existing(path, FILE_READ_ATTRIBUTES, flags);
    const bool is_known = file_is_open(file) && status_of_file(file, status);
    release(file);
    return is_known;
}

bool status_of_target(const char *path, struct file_status *status) {
    return status_of_path(path, 0, status);
}

bool status_of_name(const char *path, struct file_status *status) {
    return status_of_path(path, FILE_FLAG_OPEN_REPARSE_POINT, status);
}

bool path_exists(const char *path) {
    return status_of_target(path, &(struct file_status){0});
}

bool is_null_device(const char *path) {
    if (!path)
        return is_on_null_device(file_of(GetStdHandle(STD_OUTPUT_HANDLE)));
    const struct file file =
        is_pipe_path(path) ? NO_FILE : open_existing(path, FILE_READ_ATTRIBUTES, 0);
    const bool is_null = file_is_open(file) && is_on_null_device(file);
    release(file);
    return is_null;
}
