#include "files/claims.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/caller.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

struct ledger {
    const flacuda_file *files;
    size_t count;
    uint64_t flags;
    struct claim *claims;
};

flacuda_file file_at(const flacuda_file *files, size_t index, uint64_t flags) {
    flacuda_file file = {0};
    caller_copy(&file, sizeof file, caller_element(files, index));
    if (flags & FLACUDA_IN_PLACE)
        file.output = file.input;
    return file;
}

static bool overwrites(const struct ledger *ledger) {
    return (ledger->flags & (FLACUDA_OVERWRITE | FLACUDA_IN_PLACE | FLACUDA_SKIP_EXISTING)) ==
           FLACUDA_OVERWRITE;
}

static flacuda_file entry(const struct ledger *ledger, size_t index) {
    return file_at(ledger->files, index, ledger->flags);
}

static void refuse(struct ledger *ledger, size_t index, enum claim_verdict verdict, size_t rival) {
    if (ledger->claims[index].verdict == CLAIM_GRANTED)
        ledger->claims[index] = (struct claim){.verdict = verdict, .rival = rival};
}

static void refuse_both(struct ledger *ledger, size_t a, size_t b) {
    refuse(ledger, a, CLAIM_SHARED_OUTPUT, b);
    refuse(ledger, b, CLAIM_SHARED_OUTPUT, a);
}

static void settle_standard_input(struct ledger *ledger) {
    size_t first = SIZE_MAX;
    for (size_t i = 0; i < ledger->count; i++) {
        if (entry(ledger, i).input)
            continue;
        if (first == SIZE_MAX)
            first = i;
        else
            refuse(ledger, i, CLAIM_SHARED_INPUT, first);
    }
}

// ---- By name ----

static int compare_names(const char *a, const char *b) {
    return a && b ? strcmp(a, b) : COMPARE(!b, !a);
}

static int compare_entries(const void *left, const void *right, void *ledger) {
    const size_t i = *(const size_t *)left, j = *(const size_t *)right;
    const flacuda_file a = entry(ledger, i), b = entry(ledger, j);
    int order = compare_names(a.output, b.output);
    if (!order)
        order = compare_names(a.input, b.input);
    return order ? order : COMPARE(i, j);
}

// Any number of streams may go to /dev/null.
static bool discards_everything(const char *output) {
    struct stat status, null;
    return (output ? stat(output, &status) : fstat(STDOUT_FILENO, &status)) == 0 &&
           S_ISCHR(status.st_mode) && stat("/dev/null", &null) == 0 &&
           status.st_rdev == null.st_rdev;
}

static bool settle_names(struct ledger *ledger) {
    size_t *order = calloc(ledger->count, sizeof *order);
    if (!order)
        return false;
    for (size_t i = 0; i < ledger->count; i++)
        order[i] = i;
    qsort_r(order, ledger->count, sizeof *order, compare_entries, ledger);
    for (size_t i = 1, previous = order[0]; i < ledger->count; i++) {
        const flacuda_file a = entry(ledger, previous), b = entry(ledger, order[i]);
        if (compare_names(a.output, b.output) == 0) {
            if (compare_names(a.input, b.input) == 0) {
                refuse(ledger, order[i], CLAIM_REPEATED, previous);
                continue;
            }
            if (!discards_everything(a.output))
                refuse_both(ledger, previous, order[i]);
        }
        previous = order[i];
    }
    free(order);
    return true;
}

// ---- By identity ----

// A file that lies where an output is to go.
struct occupant {
    dev_t device;
    ino_t inode;
    size_t index;
};

static int compare_occupants(const void *left, const void *right) {
    const struct occupant *a = left, *b = right;
    return a->device == b->device ? COMPARE(a->inode, b->inode) : COMPARE(a->device, b->device);
}

static size_t find_occupants(struct ledger *ledger, struct occupant *occupants) {
    size_t found = 0;
    for (size_t i = 0; i < ledger->count; i++) {
        const char *output = entry(ledger, i).output;
        struct stat status;
        if (ledger->claims[i].verdict != CLAIM_REPEATED && output && stat(output, &status) == 0 &&
            S_ISREG(status.st_mode)) {
            ledger->claims[i].may_replace = overwrites(ledger);
            occupants[found++] = (struct occupant){status.st_dev, status.st_ino, i};
        }
    }
    return found;
}

static void protect_inputs(struct ledger *ledger, const struct occupant *occupants, size_t count) {
    for (size_t i = 0; i < ledger->count; i++) {
        const char *input = entry(ledger, i).input;
        struct stat status;
        if (ledger->claims[i].verdict == CLAIM_REPEATED ||
            (input ? stat(input, &status) : fstat(STDIN_FILENO, &status)) != 0)
            continue;
        const struct occupant key = {.device = status.st_dev, .inode = status.st_ino};
        const struct occupant *match =
            bsearch(&key, occupants, count, sizeof key, compare_occupants);
        if (match && match->index != i)
            refuse(ledger, match->index, CLAIM_OUTPUT_IS_INPUT, i);
    }
}

static bool settle_identities(struct ledger *ledger) {
    struct occupant *occupants = calloc(ledger->count, sizeof *occupants);
    if (!occupants)
        return false;
    const size_t count = find_occupants(ledger, occupants);
    qsort(occupants, count, sizeof *occupants, compare_occupants);
    for (size_t i = 1; i < count; i++)
        if (compare_occupants(&occupants[i - 1], &occupants[i]) == 0)
            refuse_both(ledger, occupants[i - 1].index, occupants[i].index);
    if (count)
        protect_inputs(ledger, occupants, count);
    free(occupants);
    return true;
}

static bool settle(struct ledger *ledger) {
    if (ledger->count == 1) {
        ledger->claims[0].may_replace = overwrites(ledger);
        return true;
    }
    settle_standard_input(ledger);
    if (ledger->flags & FLACUDA_TEST_ONLY)
        return true;
    // An input may be deleted for an output that exists, so that must not be deleted in its turn.
    const bool deletes =
        (ledger->flags & (FLACUDA_DELETE_INPUT | FLACUDA_IN_PLACE)) == FLACUDA_DELETE_INPUT;
    return settle_names(ledger) && (!(overwrites(ledger) || deletes) || settle_identities(ledger));
}

struct claim *settle_claims(const flacuda_file *files, size_t count, uint64_t flags,
                            struct failure *failure) {
    struct ledger ledger = {files, count, flags, calloc(count, sizeof(struct claim))};
    if (ledger.claims && settle(&ledger))
        return ledger.claims;
    free(ledger.claims);
    fail_out_of_memory(failure);
    return NULL;
}
