// What every public entry point needs: callers' structs in, failures out.
#pragma once

#include "format/metadata.h"

// Makes the failure this thread's flacuda_error_message, and returns its status.
flacuda_status api_report(const struct failure *failure);

// Refuses NULL.
static inline bool api_require(const void *pointer, const char *name, struct failure *failure) {
    if (!pointer)
        fail(failure, FLACUDA_ERROR_ARGUMENT, "%s is NULL", name);
    return pointer != NULL;
}

// Refuses a caller's struct whose `size` is that of no release.
bool api_check_size(size_t our_size, const void *theirs, const char *type_name,
                    struct failure *failure);

// Refuses a `reserved` field that is set, so that a later release can give it a meaning.
bool api_check_unset(uint32_t value, const char *type_name, struct failure *failure);

// Copies a caller's struct, of whatever size its release gave it, over `ours`, which holds the
// defaults. A NULL struct leaves the defaults. Refuses one that is too small, or that sets fields
// that this release does not know.
bool api_import(void *ours, size_t our_size, const void *theirs, const char *type_name,
                struct failure *failure);

// The same for a struct that api_import has accepted before.
void api_copy(void *ours, size_t our_size, const void *theirs);

// Fills a caller's struct, all but its `size`. Fields that this release does not know become zero.
bool api_export(void *theirs, const void *ours, size_t our_size, const char *type_name,
                struct failure *failure);

// Element `index` of a caller's array, whose stride is its first element's size.
const void *api_element(const void *array, size_t index);

// Imports and checks the settings.
bool api_import_settings(flacuda_settings *ours, const flacuda_settings *theirs,
                         struct failure *failure);

// A caller's metadata, checked and in this release's layout.
struct api_metadata {
    flacuda_seek_rule *seek_rules;
    size_t seek_rule_count;
    size_t padding_bytes;
};

// Adds the tags and pictures of `theirs` (which may be NULL) to `blocks`, and copies the rest.
// After a failure, only `blocks` needs freeing.
bool api_import_metadata(struct api_metadata *ours, struct block_list *blocks,
                         const flacuda_metadata *theirs, struct failure *failure);
void api_metadata_free(struct api_metadata *metadata);
