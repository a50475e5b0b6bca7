// Arithmetic on access lists. Who belongs to a group is not known, so one entry covers another only
// if it names the same trustee, or everyone. Whatever is in doubt is left out.
#pragma once

#include "os/system.h"
#include "os/windows/win32.h"

struct trustee trustee_of_sid(PSID sid);
struct trustee well_known_trustee(WELL_KNOWN_SID_TYPE type);
bool same_trustee(const struct trustee *a, const struct trustee *b);

// What a file has where there are no lists, as on FAT or a CD. It counts as inherited, so a file
// that is given it gets just what its folder hands down.
void list_for_everyone(struct access *list);

// Joins an entry to the list. A full list loses a grant, or for a denial all its grants.
void list_add(struct access *list, struct access_entry entry);

// Leaves the grants that `limit` makes too, and adds its denials.
void list_narrow(struct access *list, const struct access *limit);

bool list_is_within(const struct access *list, const struct access *limit);

// Narrows a list for a file in another folder. The file's own grants stay, and inherited ones as
// far as that folder hands them down too. Returns whether the file may go on inheriting.
bool list_move_to_folder(struct access *list, const struct access *handed_down);
