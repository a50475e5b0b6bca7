#include "api/memory_track.h"

bool recipe_import(struct recipe *recipe, const flacuda_format *format,
                   const flacuda_settings *settings, struct failure *failure) {
    return pcm_layout_import(&recipe->layout, format, failure) &&
           api_import_settings(&recipe->settings, settings, failure) &&
           plan_make(&recipe->plan, recipe->layout.format, &recipe->settings, failure);
}

bool memory_track_init(struct memory_track *memory, const struct recipe *recipe,
                       const flacuda_metadata *metadata, uint64_t samples,
                       struct failure *failure) {
    *memory = (struct memory_track){0};
    if (!block_list_set_vendor(&memory->blocks, "flacuda " FLACUDA_VERSION, failure) ||
        !api_import_metadata(&memory->metadata, &memory->blocks, metadata, failure) ||
        !block_list_add_unusual_mask(&memory->blocks, recipe->layout.format.channels,
                                     recipe->layout.channel_mask, failure))
        return false;
    memory->track = (struct track){
        .plan = recipe->plan,
        .samples = samples,
        .md5 = recipe->settings.md5,
        .verify = recipe->settings.verify,
        .blocks = &memory->blocks,
        .seek_rules = memory->metadata.seek_rules,
        .seek_rule_count = memory->metadata.seek_rule_count,
        .padding_bytes = memory->metadata.padding_bytes,
        .random_access = true,
        .seekable = true,
    };
    return true;
}

void memory_track_free(struct memory_track *memory) {
    block_list_free(&memory->blocks);
    api_metadata_free(&memory->metadata);
}
