#include "files/claims.h"

#include <stdlib.h>
#include <string.h>

#include "base/caller.h"
#include "os/path.h"
#include "os/status.h"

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
    return (ledger->flags & (FLACUDA_OVERWRITE | FLACUDA_UPDATE)) &&
           !(ledger->flags & (FLACUDA_IN_PLACE | FLACUDA_SKIP_EXISTING));
}

static flacuda_file entry(const struct ledger *ledger, size_t index) {
    return file_at(ledger->files, index, ledger->flags);
}

static void refuse(struct ledger *ledger, size_t index, enum claim_result result, size_t rival) {
    if (ledger->claims[index].result == CLAIM_GRANTED)
        ledger->claims[index] = (struct claim){.result = result, .rival = rival};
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
    return a && b ? compare_paths(a, b) : COMPARE(!b, !a);
}

// Even a system that ignores case may have folders that do not.
static bool name_same_file(const char *a, const char *b) {
    if (compare_names(a, b) != 0)
        return false;
    struct file_status first, second;
    return !a || !b || strcmp(a, b) == 0 ||
           (status_of_target(a, &first) && status_of_target(b, &second) &&
            same_file(&first, &second));
}

struct name_pair {
    const char *output, *input;
    size_t index;
};

static int compare_pairs(const void *left, const void *right) {
    const struct name_pair *a = left, *b = right;
    int order = compare_names(a->output, b->output);
    if (!order)
        order = compare_names(a->input, b->input);
    return order ? order : COMPARE(a->index, b->index);
}

static bool settle_names(struct ledger *ledger) {
    struct name_pair *pairs = calloc(ledger->count, sizeof *pairs);
    if (!pairs)
        return false;
    for (size_t i = 0; i < ledger->count; i++) {
        const flacuda_file file = entry(ledger, i);
        pairs[i] = (struct name_pair){file.output, file.input, i};
    }
    qsort(pairs, ledger->count, sizeof *pairs, compare_pairs);
    const struct name_pair *previous = pairs;
    for (const struct name_pair *pair = pairs + 1; pair < pairs + ledger->count; pair++) {
        if (compare_names(previous->output, pair->output) == 0) {
            if (name_same_file(previous->input, pair->input)) {
                refuse(ledger, pair->index, CLAIM_REPEATED, previous->index);
                continue;
            }
            if (!is_null_device(pair->output)) // which can take any number of outputs
                refuse_both(ledger, previous->index, pair->index);
        }
        previous = pair;
    }
    free(pairs);
    return true;
}

// ---- By identity ----

// A file that lies where an output is to go.
struct occupant {
    struct file_identity identity;
    size_t index;
};

static int compare_occupants(const void *left, const void *right) {
    const struct occupant *a = left, *b = right;
    return compare_identities(a->identity, b->identity);
}

static size_t find_occupants(struct ledger *ledger, struct occupant *occupants) {
    size_t found = 0;
    for (size_t i = 0; i < ledger->count; i++) {
        const char *output = entry(ledger, i).output;
        struct file_status status;
        if (ledger->claims[i].result != CLAIM_REPEATED && output &&
            status_of_target(output, &status) && status.kind == FILE_REGULAR) {
            ledger->claims[i].may_replace = overwrites(ledger);
            occupants[found++] = (struct occupant){status.identity, i};
        }
    }
    return found;
}

static void protect_inputs(struct ledger *ledger, const struct occupant *occupants, size_t count) {
    for (size_t i = 0; i < ledger->count; i++) {
        const char *input = entry(ledger, i).input;
        struct file_status status;
        if (ledger->claims[i].result == CLAIM_REPEATED ||
            !(input ? status_of_target(input, &status)
                    : status_of_file(file_standard_input(), &status)))
            continue;
        const struct occupant key = {.identity = status.identity};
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
    // An input may be deleted because its output exists already. That output must not be another
    // input, which could be deleted too.
    const bool deletes =
        (ledger->flags & (FLACUDA_DELETE_INPUT | FLACUDA_IN_PLACE)) == FLACUDA_DELETE_INPUT;
    return settle_names(ledger) && (!(overwrites(ledger) || deletes) || settle_identities(ledger));
}

struct claim *settle_claims(const flacuda_file *files, size_t count, uint64_t flags,
                            struct failure *failure) {
    struct ledger ledger = {files, count, flags, calloc(count + 1, sizeof(struct claim))};
    if (ledger.claims && (!count || settle(&ledger)))
        return ledger.claims;
    free(ledger.claims);
    fail_out_of_memory(failure);
    return NULL;
}
