// What an output's access list becomes. Wine keeps too little of a list to show this on files.
#include "check.h"
#include "os/windows/access_list.h"

enum { READ = FILE_GENERIC_READ, ALL = FILE_ALL_ACCESS };

#define EVERYONE WinWorldSid
#define USERS WinBuiltinUsersSid
#define GUESTS WinBuiltinGuestsSid
#define ADMINS WinBuiltinAdministratorsSid

#define OWN(who, what) ((struct access_entry){well_known_trustee(who), .rights = (what)})
#define INHERITED(who, what)                                                                       \
    ((struct access_entry){well_known_trustee(who), (what), .is_inherited = true})
#define DENIED(who, what) ((struct access_entry){well_known_trustee(who), (what), .denies = true})
#define LIST(...)                                                                                  \
    (&(struct access){.count = sizeof((struct access_entry[]){__VA_ARGS__}) /                      \
                               sizeof(struct access_entry),                                        \
                      .entries = {__VA_ARGS__}})

static bool are_equal(const struct access *a, const struct access *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++) {
        const struct access_entry *x = &a->entries[i], *y = &b->entries[i];
        equal = same_trustee(&x->trustee, &y->trustee) && x->rights == y->rights &&
                x->denies == y->denies && x->is_inherited == y->is_inherited;
    }
    return equal;
}

static bool narrows_to(struct access *list, const struct access *limit,
                       const struct access *expected) {
    const struct access old = *list;
    list_narrow(list, limit);
    return are_equal(list, expected) && list_is_within(list, limit) && list_is_within(list, &old);
}

static void test_narrowing(void) {
    CHECK(narrows_to(LIST(OWN(USERS, ALL), OWN(GUESTS, READ)), LIST(OWN(USERS, READ)),
                     LIST(OWN(USERS, READ))));
    CHECK(narrows_to(LIST(OWN(EVERYONE, READ)), LIST(OWN(USERS, ALL)), LIST(OWN(USERS, READ))));
    CHECK(narrows_to(LIST(OWN(USERS, ALL)), LIST(OWN(EVERYONE, READ)), LIST(OWN(USERS, READ))));
    CHECK(narrows_to(LIST(OWN(USERS, ALL)), LIST(OWN(ADMINS, ALL)), &(struct access){0}));
    CHECK(narrows_to(LIST(DENIED(ADMINS, READ), OWN(USERS, ALL)),
                     LIST(DENIED(GUESTS, ALL), OWN(USERS, ALL)),
                     LIST(OWN(USERS, ALL), DENIED(ADMINS, READ), DENIED(GUESTS, ALL))));
}

static void test_what_is_not_within(void) {
    CHECK(!list_is_within(LIST(OWN(EVERYONE, READ)), LIST(OWN(USERS, ALL))));
    CHECK(!list_is_within(LIST(OWN(USERS, ALL)), LIST(OWN(USERS, READ))));
    CHECK(!list_is_within(LIST(OWN(USERS, READ)), LIST(DENIED(GUESTS, READ), OWN(USERS, READ))));
}

static bool moves_to(struct access *list, const struct access *handed_down,
                     const struct access *expected, bool inherits) {
    return list_move_to_folder(list, handed_down) == inherits && are_equal(list, expected);
}

static void test_moving(void) {
    const struct access private = *LIST(INHERITED(ADMINS, ALL));
    const struct access public = *LIST(INHERITED(ADMINS, ALL), INHERITED(USERS, READ));
    struct access list = public;
    CHECK(moves_to(&list, &public, &public, true));
    CHECK(moves_to(&list, &private, &private, true));
    CHECK(moves_to(&list, &public, &private, false));
    CHECK(moves_to(&list, &(struct access){0}, &(struct access){0}, false));
    list_for_everyone(&list);
    CHECK(moves_to(&list, &public, &public, true));
    CHECK(moves_to(LIST(OWN(GUESTS, READ), INHERITED(ADMINS, ALL)), &private,
                   LIST(OWN(GUESTS, READ), INHERITED(ADMINS, ALL)), true));
    CHECK(moves_to(LIST(OWN(ADMINS, ALL)), &private, LIST(OWN(ADMINS, ALL)), false));
}

static void test_a_full_list_never_widens(void) {
    struct access limit = {0};
    while (limit.count < ARRAYSIZE(limit.entries)) {
        struct access_entry denial = DENIED(GUESTS, READ);
        denial.trustee.sid[3] += (uint32_t)limit.count;
        list_add(&limit, denial);
    }
    struct access list = *LIST(OWN(USERS, ALL));
    list_move_to_folder(&list, &limit);
    for (size_t i = 0; i < list.count; i++)
        CHECK(list.entries[i].denies);
}

int main(void) {
    test_narrowing();
    test_what_is_not_within();
    test_moving();
    test_a_full_list_never_widens();
    return 0;
}
