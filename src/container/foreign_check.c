#include "container/foreign_check.h"

static bool has_same_sizes(const struct chunk_walk *walk, struct input *input) {
    const struct extent *extent = &walk->audio.extent;
    const size_t padding = extent->claim.padding;
    return extent->was_claimed && walk->file.end == input->source.size &&
           extent->end - extent->start == input->facts.samples * extent->sample_bytes &&
           extent->successor == extent->end + padding &&
           view_is_zero(source_view(&input->source, extent->end, padding));
}

const char *foreign_find_obstacle(const struct chunk_walk *walk, struct input *input,
                                  bool same_format, bool same_own_sizes) {
    if (speakers_are_reordered(&input->speakers))
        return "it would leave the channels in FLAC's order, which --channel-map=none avoids";
    if (walk->file.start || walk->foreign.end != input->source.size)
        return "there are bytes outside the chunks";
    if (walk->format_chunk.start > walk->audio_chunk.start || walk->repeats_chunk ||
        input->facts.audio_left_behind)
        return "it needs one format chunk, and after it one chunk of audio";
    if (!same_format)
        return "it would write the format chunk differently";
    if (!input->facts.samples || !has_same_sizes(walk, input) || !same_own_sizes)
        return "it would write other sizes or padding";
    return NULL;
}

void foreign_warn(struct input *input, const char *obstacle) {
    input->facts.metadata_left_behind = true;
    reader_warn(input,
                "the chunks are kept, but flac -d cannot restore this file byte for byte: %s",
                obstacle);
}
