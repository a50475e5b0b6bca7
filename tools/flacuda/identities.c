#include "identities.h"

#include <stdlib.h>
#include <string.h>

#include "allocate.h"

struct folder_slot {
    bool is_used;
    struct identity identity;
};

static bool are_equal(const struct identity *a, const struct identity *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

bool is_same_file(const char *path, const char *other) {
    struct identity first, second;
    return identify(path, &first) && identify(other, &second) && are_equal(&first, &second);
}

// The slot that has this identity, or else the free one where it belongs.
static struct folder_slot *find_slot(const struct folder_set *set,
                                     const struct identity *identity) {
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(identity->words); i++)
        hash = (hash ^ hash >> 32 ^ identity->words[i]) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t at = hash >> 32;; at++) {
        struct folder_slot *slot = &set->slots[at % set->capacity];
        if (!slot->is_used || are_equal(&slot->identity, identity))
            return slot;
    }
}

static void enlarge(struct folder_set *set) {
    const struct folder_set old = *set;
    set->capacity = old.capacity ? 2 * old.capacity : 4;
    set->slots = require_memory(calloc(set->capacity, sizeof *set->slots));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].is_used)
            *find_slot(set, &old.slots[i].identity) = old.slots[i];
    free(old.slots);
}

bool folder_set_add(struct folder_set *set, const char *path) {
    struct identity identity;
    if (!identify(path, &identity))
        return true;
    if (2 * set->count >= set->capacity)
        enlarge(set);
    struct folder_slot *slot = find_slot(set, &identity);
    if (slot->is_used)
        return false;
    *slot = (struct folder_slot){true, identity};
    set->count++;
    return true;
}

void folder_set_free(struct folder_set *set) {
    free(set->slots);
}
