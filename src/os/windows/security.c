#include "os/windows/security.h"

#include <aclapi.h>
#include <stdlib.h>

#include "os/windows/access_list.h"
#include "os/windows/native_path.h"

// What it takes to finish an output, and to replace it later.
enum { USERS_RIGHTS = FILE_GENERIC_READ | FILE_GENERIC_WRITE | DELETE };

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

enum entries { OWN_ENTRIES, HANDED_DOWN_ENTRIES };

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
        .is_inherited = which == HANDED_DOWN_ENTRIES || (ace->Header.AceFlags & INHERITED_ACE)};
}

// False if an entry is of a kind that might shut out anybody, or if they do not all fit.
static bool translate_all(ACL *acl, enum entries which, struct access *list) {
    for (DWORD i = 0; i < acl->AceCount; i++) {
        ACCESS_ALLOWED_ACE *ace; // a denial has the same layout
        if (!GetAce(acl, i, (void **)&ace) || list->count == ARRAYSIZE(list->entries))
            return false;
        const BYTE type = ace->Header.AceType, flags = ace->Header.AceFlags;
        if (which == OWN_ENTRIES ? flags & INHERIT_ONLY_ACE : !(flags & OBJECT_INHERIT_ACE))
            continue;
        if (type != ACCESS_ALLOWED_ACE_TYPE && type != ACCESS_DENIED_ACE_TYPE)
            return false;
        list_add(list, translate(ace, which));
    }
    return true;
}

static bool read_list(struct file file, enum entries which, struct access *list) {
    list->count = 0;
    PSECURITY_DESCRIPTOR descriptor = NULL;
    ACL *acl = NULL;
    if (!file_is_open(file) ||
        (!succeeds(GetSecurityInfo(handle_of(file), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL,
                                   NULL, &acl, NULL, &descriptor)) &&
         !was_unsupported()))
        return false;
    if (!acl)
        list_for_everyone(list);
    const bool is_whole = !acl || translate_all(acl, which, list);
    LocalFree(descriptor);
    return is_whole;
}

void security_read(struct file file, struct access *list) {
    if (!read_list(file, OWN_ENTRIES, list))
        list->count = 0;
}

// What the folder of `path` hands down to new files. False if that is not known.
static bool read_handed_down(const wchar_t *path, struct access *list) {
    wchar_t *folder = path ? _wcsdup(path) : NULL;
    if (!folder)
        return false;
    size_t end = wcslen(folder) - 1; // the last character may be a separator too
    while (end && folder[end - 1] != L'\\')
        end--;
    folder[end] = L'\0';
    const struct file file = file_of(CreateFileW(folder, READ_CONTROL, SHARE_ALL, NULL,
                                                 OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL));
    const bool is_known = read_list(file, HANDED_DOWN_ENTRIES, list) && list->count > 0;
    release(file);
    free(folder);
    return is_known;
}

// ---- Writing ----

static bool lets_this_user_in(const struct access *list) {
    uint32_t granted = 0, denied = 0;
    for (const struct access_entry *entry = list->entries; entry < list->entries + list->count;
         entry++) {
        BOOL is_member;
        if (CheckTokenMembership(NULL, (PSID)entry->trustee.sid, &is_member) && is_member)
            *(entry->denies ? &denied : &granted) |= entry->rights;
    }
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

SECURITY_ATTRIBUTES *security_for_new(struct security *security, const wchar_t *path,
                                      const struct access *limit, enum file_kind kind) {
    struct access list;
    if (!read_handed_down(path, &list)) // so it is for this user alone
        list.count = 0;
    else if (list_is_within(&list, limit))
        return NULL;
    list_narrow(&list, limit);
    const DWORD flags = kind == FILE_FOLDER ? OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE : 0;
    InitializeSecurityDescriptor(&security->descriptor, SECURITY_DESCRIPTOR_REVISION);
    SetSecurityDescriptorDacl(&security->descriptor, TRUE, build_acl(security, &list, flags, false),
                              FALSE);
    SetSecurityDescriptorControl(&security->descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
    security->attributes =
        (SECURITY_ATTRIBUTES){sizeof security->attributes, &security->descriptor, FALSE};
    return &security->attributes;
}

// A file that was cut off from its folder's list has none.
static bool has_inherited(const struct access *list) {
    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i].is_inherited)
            return true;
    return false;
}

bool security_write(struct file file, const struct access *list) {
    struct access wanted = *list, handed_down;
    wchar_t *path = native_path_of_file(file);
    const bool knows_folder = read_handed_down(path, &handed_down);
    free(path);
    if (!knows_folder)
        handed_down.count = 0;
    list_narrow_inherited(&wanted, &handed_down);
    const bool inherits =
        knows_folder && has_inherited(list) && list_is_within(&handed_down, &wanted);

    struct security security;
    const SECURITY_INFORMATION what =
        DACL_SECURITY_INFORMATION |
        (inherits ? UNPROTECTED_DACL_SECURITY_INFORMATION : PROTECTED_DACL_SECURITY_INFORMATION);
    const struct file editable = reopen(file, READ_CONTROL | WRITE_DAC);
    const bool is_set =
        file_is_open(editable) &&
        succeeds(SetSecurityInfo(handle_of(editable), SE_FILE_OBJECT, what, NULL, NULL,
                                 build_acl(&security, &wanted, 0, inherits), NULL));
    release(editable);
    return is_set;
}
