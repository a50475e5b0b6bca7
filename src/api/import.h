// Checks callers' settings and metadata, and copies them into this release's layout.
#pragma once

#include "base/caller.h"
#include "format/metadata.h"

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
