#include "os/windows/security.h"

#include <aclapi.h>
#include <stdlib.h>

#include "os/windows/access_list.h"
#include "os/windows/native_path.h"

// What it takes to finish an output, and to replace it later.
enum { USERS_RIGHTS = FILE_READ_DATA | FILE_WRITE_DATA | FILE_WRITE_ATTRIBUTES | DELETE };

static struct trustee this_user(void) {
    union {
        TOKEN_USER user;
        uint8_t room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } token;
    return GetTokenInformation(GetCurrentThreadEffectiveToken(), TokenUser, &token, sizeof token,
                               &(DWORD){0})
               ? trustee_of_sid(token.user.User.Sid)
               : well_known_trustee(WinCreatorOwnerRightsSid);
}

// ---- Reading ----

enum entries { OWN_ENTRIES, HANDED_TO_FILES, HANDED_TO_FOLDERS };

static bool is_among(enum entries which, BYTE flags) {
    if (which == OWN_ENTRIES)
        return !(flags & INHERIT_ONLY_ACE);
    return flags & (which == HANDED_TO_FILES ? OBJECT_INHERIT_ACE : CONTAINER_INHERIT_ACE);
}

static struct access_entry translate(ACCESS_ALLOWED_ACE *ace, enum entries which) {
    GENERIC_MAPPING mapping = {FILE_GENERIC_READ, FILE_GENERIC_WRITE, FILE_GENERIC_EXECUTE,
                               FILE_ALL_ACCESS};
    DWORD rights = ace->Mask;
    MapGenericMask(&rights, &mapping);
    const bool is_for_creator = IsWellKnownSid(&ace->SidStart, WinCreatorOwnerSid);
    return (struct access_entry){
        .trustee = is_for_creator ? this_user() : trustee_of_sid(&ace->SidStart),
        .rights = rights,
        .denies = ace->Header.AceType == ACCESS_DENIED_ACE_TYPE,
        .is_inherited = which != OWN_ENTRIES || (ace->Header.AceFlags & INHERITED_ACE)};
}

// False if an entry is of a kind that might shut out anybody, or if they do not all fit.
static bool translate_all(ACL *acl, enum entries which, struct access *list) {
    for (DWORD i = 0; i < acl->AceCount; i++) {
        ACCESS_ALLOWED_ACE *ace; // a denial has the same layout
        if (!GetAce(acl, i, (void **)&ace) || list->count == ARRAYSIZE(list->entries))
            return false;
        const BYTE type = ace->Header.AceType;
        if (!is_among(which, ace->Header.AceFlags))
            continue;
        if (type != ACCESS_ALLOWED_ACE_TYPE && type != ACCESS_DENIED_ACE_TYPE)
            return false;
        list_add(list, translate(ace, which));
    }
    return true;
}

static void read_list(struct file file, enum entries which, struct access *list) {
    list->count = 0;
    PSECURITY_DESCRIPTOR descriptor = NULL;
    ACL *acl = NULL;
    if (!file_is_open(file) ||
        (!succeeds(GetSecurityInfo(handle_of(file), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL,
                                   NULL, &acl, NULL, &descriptor)) &&
         !was_unsupported()))
        return;
    if (!acl)
        list_for_everyone(list);
    else if (!translate_all(acl, which, list))
        list->count = 0;
    LocalFree(descriptor);
}

void security_read(struct file file, struct access *list) {
    read_list(file, OWN_ENTRIES, list);
}

// What the folder of `path` hands down. It has no entries if that is not known.
static void read_handed_down(const wchar_t *path, enum entries which, struct access *list) {
    list->count = 0;
    wchar_t *folder = path ? _wcsdup(path) : NULL;
    if (!folder)
        return;
    size_t end = wcslen(folder) - 1; // the last character may be a separator too
    while (end && folder[end - 1] != L'\\')
        end--;
    folder[end] = L'\0';
    const struct file file = file_of(CreateFileW(folder, READ_CONTROL, SHARE_ALL, NULL,
                                                 OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL));
    read_list(file, which, list);
    release(file);
    free(folder);
}

// ---- Writing ----

// Being an administrator does not count, since most of this user's programs will not run as one.
static bool is_this_user_among(const struct trustee *trustee) {
    PSID sid = (PSID)trustee->sid;
    BOOL is_member;
    return !IsWellKnownSid(sid, WinBuiltinAdministratorsSid) &&
           CheckTokenMembership(NULL, sid, &is_member) && is_member;
}

static bool lets_this_user_in(const struct access *list) {
    uint32_t granted = 0, denied = 0;
    for (size_t i = 0; i < list->count; i++)
        if (is_this_user_among(&list->entries[i].trustee))
            *(list->entries[i].denies ? &denied : &granted) |= list->entries[i].rights;
    return (granted & ~denied & USERS_RIGHTS) == USERS_RIGHTS;
}

static void append(ACL *acl, struct access_entry entry, DWORD flags) {
    (entry.denies ? AddAccessDeniedAceEx : AddAccessAllowedAceEx)(acl, ACL_REVISION, flags,
                                                                  entry.rights, entry.trustee.sid);
}

// A file server may know this user by another SID, but it knows who owns the file.
static void append_this_user(ACL *acl, DWORD flags) {
    append(acl, (struct access_entry){this_user(), .rights = FILE_ALL_ACCESS}, flags);
    append(acl,
           (struct access_entry){well_known_trustee(WinCreatorOwnerRightsSid),
                                 .rights = FILE_ALL_ACCESS},
           flags);
}

// The first entry that names a right decides. So this user comes first, and then the denials.
static ACL *build_acl(struct security *security, const struct access *list, DWORD flags,
                      bool inherits) {
    ACL *acl = &security->acl;
    InitializeAcl(acl, sizeof security->room, ACL_REVISION);
    if (!lets_this_user_in(list))
        append_this_user(acl, flags);
    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i].denies)
            append(acl, list->entries[i], flags);
    for (size_t i = 0; i < list->count; i++)
        if (!list->entries[i].denies && !(inherits && list->entries[i].is_inherited))
            append(acl, list->entries[i], flags);
    return acl;
}

// Of a file that inherits nothing.
static SECURITY_DESCRIPTOR *build_descriptor(struct security *security, const struct access *list,
                                             DWORD flags) {
    SECURITY_DESCRIPTOR *descriptor = &security->descriptor;
    InitializeSecurityDescriptor(descriptor, SECURITY_DESCRIPTOR_REVISION);
    SetSecurityDescriptorDacl(descriptor, TRUE, build_acl(security, list, flags, false), FALSE);
    SetSecurityDescriptorControl(descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
    return descriptor;
}

// A folder may hand its subfolders more than its files, such as the right to list their names.
static bool subfolder_stays_within(const wchar_t *path, const struct access *limit) {
    struct access list;
    read_handed_down(path, HANDED_TO_FOLDERS, &list);
    return list.count && list_is_within(&list, limit);
}

SECURITY_ATTRIBUTES *security_for_new(struct security *security, const wchar_t *path,
                                      const struct access *limit, enum file_kind kind) {
    struct access list;
    read_handed_down(path, HANDED_TO_FILES, &list);
    if (list.count && list_is_within(&list, limit) &&
        (kind != FILE_FOLDER || subfolder_stays_within(path, limit)))
        return NULL;
    list_narrow(&list, limit);
    const DWORD flags = kind == FILE_FOLDER ? OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE : 0;
    security->attributes = (SECURITY_ATTRIBUTES){sizeof security->attributes,
                                                 build_descriptor(security, &list, flags), FALSE};
    return &security->attributes;
}

// Only the first of these calls adds what the folder hands down.
static bool set_list(HANDLE file, const struct access *list, bool inherits) {
    struct security security;
    if (inherits)
        return succeeds(SetSecurityInfo(
            file, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | UNPROTECTED_DACL_SECURITY_INFORMATION,
            NULL, NULL, build_acl(&security, list, 0, true), NULL));
    return SetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION,
                                   build_descriptor(&security, list, 0));
}

bool security_write(struct file file, const struct access *list) {
    struct access wanted = *list, handed_down;
    wchar_t *path = native_path_of_file(file);
    read_handed_down(path, HANDED_TO_FILES, &handed_down);
    free(path);
    const bool inherits = list_move_to_folder(&wanted, &handed_down);
    const struct file editable = reopen(file, READ_CONTROL | WRITE_DAC);
    const bool is_set = file_is_open(editable) && set_list(handle_of(editable), &wanted, inherits);
    release(editable);
    return is_set;
}
