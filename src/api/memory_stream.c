#include "api/memory_stream.h"

bool recipe_import(struct recipe *recipe, const flacuda_format *format,
                   const flacuda_settings *settings, struct failure *failure) {
    return pcm_layout_import(&recipe->layout, format, failure) &&
           api_import_settings(&recipe->settings, settings, failure) &&
           plan_make(&recipe->plan, recipe->layout.format, &recipe->settings, failure);
}

static bool start_writer(struct memory_stream *memory, const struct recipe *recipe,
                         const struct api_metadata *metadata, uint64_t samples, struct sink sink,
                         struct failure *failure) {
    const struct flac_outline outline = {.info = plan_streaminfo(&recipe->plan),
                                         .samples = samples,
                                         .blocks = &memory->blocks,
                                         .seek_rules = metadata->seek_rules,
                                         .seek_rule_count = metadata->seek_rule_count,
                                         .padding_bytes = metadata->padding_bytes};
    return block_list_add_unusual_mask(&memory->blocks, recipe->layout.format.channels,
                                       recipe->layout.channel_mask, failure) &&
           flac_writer_init(&memory->flac, &outline, sink, failure);
}

bool memory_stream_init(struct memory_stream *memory, const struct recipe *recipe,
                        const flacuda_metadata *metadata, uint64_t samples, struct sink sink,
                        struct failure *failure) {
    struct api_metadata imported;
    if (!block_list_set_vendor(&memory->blocks, "flacuda " FLACUDA_VERSION, failure) ||
        !api_import_metadata(&imported, &memory->blocks, metadata, failure))
        return false;
    const bool started = start_writer(memory, recipe, &imported, samples, sink, failure);
    api_metadata_free(&imported);
    memory->stream = (struct stream){
        .format = recipe->plan.format,
        .samples = samples,
        .random_access = true,
        .direction = TO_FLAC,
        .plan = recipe->plan,
        .verify = recipe->settings.verify,
        .writer = &memory->flac.writer,
        .held_bytes = memory->flac.header_bytes,
    };
    if (recipe->settings.md5 && sink.seekable) {
        memory->stream.taps = md5_tap_init(&memory->md5);
        memory->flac.md5 = memory->md5.digest;
    }
    return started;
}

void memory_stream_free(struct memory_stream *memory) {
    flac_writer_free(&memory->flac);
    block_list_free(&memory->blocks);
}
