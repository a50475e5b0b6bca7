#include "container/layout_chunk.h"

#include <string.h>

bool layout_chunk_keep(struct container *container, struct input *input, struct view body,
                       struct failure *failure) {
    if (container->layout_bytes && !input->options.no_channel_map &&
        (body.count != container->layout_bytes ||
         memcmp(body.bytes, container->layout, body.count) != 0))
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "two chunks give different speaker layouts; --channel-map=none keeps the "
                    "channels as they are");
    memcpy(container->layout, body.bytes, body.count);
    container->layout_bytes = body.count;
    return true;
}

static bool find_speakers(const struct container *container, struct input *input,
                          struct speakers *speakers, struct failure *failure) {
    const struct description *description = &container->description;
    const uint32_t channels = description->channels;
    *speakers = speakers_implied(channels);
    if (input->options.no_channel_map)
        return true;
    if (description->has_mask)
        *speakers = speakers_from_mask(channels, description->channel_mask, &input->report);
    return !container->layout_bytes ||
           apple_layout_read((struct view){container->layout, container->layout_bytes}, channels,
                             speakers, &input->report, failure);
}

bool layout_chunk_apply(const struct container *container, struct input *input,
                        struct failure *failure) {
    return find_speakers(container, input, &input->speakers, failure) &&
           speakers_store(&input->speakers, &input->report.facts, failure);
}

bool layout_chunk_check_late(const struct container *container, struct input *input,
                             struct failure *failure) {
    struct speakers speakers;
    return find_speakers(container, input, &speakers, failure) &&
           (memcmp(&speakers, &input->speakers, sizeof speakers) == 0 ||
            fail(failure, FLACUDA_ERROR_INPUT,
                 "the speaker layout comes after the audio, which is too late in a pipe; read it "
                 "from a file, or give --channel-map=none"));
}

bool layout_chunk_may_follow(const struct container *container, const struct input *input) {
    const struct chunk_file *file = &container->file;
    const struct extent *extent = &container->audio.extent;
    if (input->source.seekable || input->options.no_channel_map || container->layout_bytes ||
        extent->claim.is_placeholder)
        return false;
    return file->dialect->kind == CAF
               ? extent->channels > 1
               : dialect_is_aiff(file->dialect) &&
                     file->end > extent->claim.end + APPLE_LAYOUT_HEADER_BYTES;
}
