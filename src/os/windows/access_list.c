#include "os/windows/access_list.h"

#include <string.h>

#include "base/portable.h"

static_assert(sizeof(struct trustee) == SECURITY_MAX_SID_SIZE, "any SID must fit");

struct trustee trustee_of_sid(PSID sid) {
    struct trustee trustee = {0};
    CopySid(sizeof trustee, trustee.sid, sid);
    return trustee;
}

struct trustee well_known_trustee(WELL_KNOWN_SID_TYPE type) {
    struct trustee trustee = {0};
    CreateWellKnownSid(type, NULL, trustee.sid, &(DWORD){sizeof trustee});
    return trustee;
}

bool same_trustee(const struct trustee *a, const struct trustee *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static bool covers(const struct trustee *group, const struct trustee *member) {
    const struct trustee everyone = well_known_trustee(WinWorldSid);
    return same_trustee(group, member) || same_trustee(group, &everyone);
}

void list_for_everyone(struct access *list) {
    list->count = 0;
    list_add(list, (struct access_entry){well_known_trustee(WinWorldSid), FILE_ALL_ACCESS,
                                         .is_inherited = true});
}

void list_add(struct access *list, struct access_entry entry) {
    for (struct access_entry *old = list->entries; old < list->entries + list->count; old++) {
        if (same_trustee(&old->trustee, &entry.trustee) && old->denies == entry.denies &&
            old->is_inherited == entry.is_inherited) {
            old->rights |= entry.rights;
            return;
        }
    }
    if (list->count < COUNT_OF(list->entries))
        list->entries[list->count++] = entry;
    else if (entry.denies)
        list->count = 0;
}

// Adds what `grant` and each grant of `limit` have in common.
static void add_shared(struct access *list, const struct access_entry *grant,
                       const struct access *limit) {
    for (const struct access_entry *other = limit->entries; other < limit->entries + limit->count;
         other++) {
        struct access_entry shared = *grant;
        shared.rights &= other->rights;
        if (covers(&grant->trustee, &other->trustee))
            shared.trustee = other->trustee;
        if (!other->denies && shared.rights && covers(&other->trustee, &shared.trustee))
            list_add(list, shared);
    }
}

static uint32_t rights_named(const struct access *list, const struct trustee *trustee,
                             bool denies) {
    uint32_t rights = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i].denies == denies && covers(&list->entries[i].trustee, trustee))
            rights |= list->entries[i].rights;
    return rights;
}

static bool is_covered(const struct access_entry *entry, const struct access *list) {
    return !(entry->rights & ~rights_named(list, &entry->trustee, entry->denies));
}

// Denials go in last, so that one which does not fit takes all the grants with it.
static void narrow(struct access *list, const struct access *limit, bool spares_own) {
    const struct access old = *list;
    list->count = 0;
    for (const struct access_entry *entry = old.entries; entry < old.entries + old.count; entry++)
        if (!entry->denies && spares_own && !entry->is_inherited)
            list_add(list, *entry);
        else if (!entry->denies)
            add_shared(list, entry, limit);
    for (size_t i = 0; i < old.count; i++)
        if (old.entries[i].denies)
            list_add(list, old.entries[i]);
    for (size_t i = 0; i < limit->count; i++)
        if (limit->entries[i].denies && !is_covered(&limit->entries[i], list))
            list_add(list, limit->entries[i]);
}

void list_narrow(struct access *list, const struct access *limit) {
    narrow(list, limit, false);
}

bool list_is_within(const struct access *list, const struct access *limit) {
    for (size_t i = 0; i < list->count; i++)
        if (!list->entries[i].denies && !is_covered(&list->entries[i], limit))
            return false;
    for (size_t i = 0; i < limit->count; i++)
        if (limit->entries[i].denies && !is_covered(&limit->entries[i], list))
            return false;
    return true;
}

// A file that was cut off from its folder's list has none.
static bool has_inherited(const struct access *list) {
    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i].is_inherited)
            return true;
    return false;
}

bool list_move_to_folder(struct access *list, const struct access *handed_down) {
    const bool inherited = has_inherited(list);
    narrow(list, handed_down, true);
    return inherited && handed_down->count && list_is_within(handed_down, list);
}
