#include "os/attributes.h"

#include <stdlib.h>

#include "os/windows/win32.h"

#include <aclapi.h>

#include "os/windows/read_only.h"
#include "os/windows/streams.h"
#include "os/windows/times.h"

enum {
    COPIED_ATTRIBUTES =
        FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
};

static bool get_basics(struct file file, FILE_BASIC_INFO *basics) {
    return GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, basics, sizeof *basics);
}

// Fields that are zero stay as they are.
static bool set_basics(struct file file, FILE_BASIC_INFO basics) {
    return SetFileInformationByHandle(handle_of(file), FileBasicInfo, &basics, sizeof basics) ||
           was_unsupported();
}

bool copy_times(const struct file_status *from, struct file to, struct failure *failure) {
    return set_basics(to,
                      (FILE_BASIC_INFO){.LastAccessTime.QuadPart = ticks_of_time(from->accessed),
                                        .LastWriteTime.QuadPart = ticks_of_time(from->modified)}) ||
           GetLastError() == ERROR_ACCESS_DENIED ||
           fail_os(failure, "cannot set the output's modification time");
}

// NULL where the file system has no owners. Give `*descriptor` to LocalFree.
static PSID owner_of(struct file file, PSECURITY_DESCRIPTOR *descriptor) {
    PSID owner = NULL;
    GetSecurityInfo(handle_of(file), SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL, NULL,
                    NULL, descriptor);
    return owner && !IsWellKnownSid(owner, WinWorldSid) ? owner : NULL;
}

static bool set_owner(struct file file, PSID owner) {
    const struct file editable = reopen(file, WRITE_OWNER);
    const bool is_set =
        file_is_open(editable) &&
        succeeds(SetSecurityInfo(handle_of(editable), SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION,
                                 owner, NULL, NULL, NULL));
    release(editable);
    return is_set;
}

static bool copy_owner(struct file from, struct file to, struct failure *failure) {
    PSECURITY_DESCRIPTOR old = NULL, new = NULL;
    PSID wanted = owner_of(from, &old), present = owner_of(to, &new);
    const bool is_copied = !wanted || !present || EqualSid(wanted, present) ||
                           set_owner(to, wanted) ||
                           fail_os(failure, "cannot keep the file's owner");
    LocalFree(old);
    LocalFree(new);
    return is_copied;
}

// Writing a stream changes the file's modification time, so that is put back.
static bool copy_basics(const FILE_BASIC_INFO *from, const FILE_BASIC_INFO *before,
                        struct file to) {
    const DWORD own =
        before->FileAttributes & ~(DWORD)(COPIED_ATTRIBUTES | FILE_ATTRIBUTE_READONLY);
    const struct file editable = reopen(to, FILE_WRITE_ATTRIBUTES);
    const bool is_set =
        file_is_open(editable) &&
        set_basics(editable, (FILE_BASIC_INFO){
                                 .CreationTime = from->CreationTime,
                                 .LastWriteTime = before->LastWriteTime,
                                 .FileAttributes = own | (from->FileAttributes & COPIED_ATTRIBUTES),
                             });
    release(editable);
    return is_set;
}

bool copy_ownership(struct file from, const struct file_status *status, struct file to,
                    struct failure *failure) {
    FILE_BASIC_INFO wanted, before;
    if (!get_basics(from, &wanted) || !get_basics(to, &before))
        return fail_os(failure, "cannot read the file's attributes");
    if (status->mode & ~before.FileAttributes & FILE_ATTRIBUTE_ENCRYPTED)
        return fail(failure, FLACUDA_ERROR_IO, "it is encrypted, and the output is not");
    file_set_read_only(to, false);
    return copy_streams(from, to, failure) &&
           (copy_basics(&wanted, &before, to) ||
            fail_os(failure, "cannot keep the file's attributes")) &&
           copy_owner(from, to, failure);
}
