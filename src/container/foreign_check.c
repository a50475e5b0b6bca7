#include "container/foreign_check.h"

#include "container/foreign_restore.h"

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

static bool has_view_at(struct source *source, uint64_t offset, struct view view) {
    return !view.count || source_matches(source, offset, view.bytes, view.count);
}

static uint64_t end_of_samples(const struct chunk_walk *walk, const struct input *input) {
    return walk->audio.extent.start + input->facts.samples * walk->audio.extent.sample_bytes;
}

static bool is_envelope_of(const struct envelope *envelope, const struct chunk_walk *walk,
                           struct input *input) {
    struct source *source = &input->source;
    const uint64_t end = end_of_samples(walk, input), tail = end + envelope->padding;
    return !envelope->doubt && envelope->layout.headroom == walk->audio.layout.headroom &&
           speakers_are_reordered(&envelope->speakers) ==
               speakers_are_reordered(&input->speakers) &&
           envelope->head.count == walk->audio.extent.start &&
           tail + envelope->tail.count == source->size && has_view_at(source, 0, envelope->head) &&
           view_is_zero(source_view(source, end, envelope->padding)) &&
           has_view_at(source, tail, envelope->tail);
}

// Fails with FLACUDA_ERROR_INPUT if the blocks would give another file, or none.
static bool try_restoring(const struct chunk_walk *walk, struct input *input,
                          struct failure *failure) {
    const struct input_facts *facts = &input->facts;
    struct original original;
    struct envelope envelope;
    const bool ok = original_read(&original, &facts->blocks, facts->format, failure) &&
                    foreign_make_envelope(&envelope, &original, facts->samples, failure) &&
                    (is_envelope_of(&envelope, walk, input) ||
                     fail(failure, FLACUDA_ERROR_INPUT, "its chunks are too irregular"));
    original_free(&original);
    return ok;
}

static bool add_extra(const struct chunk_walk *walk, struct input *input, struct failure *failure) {
    const struct extent *extent = &walk->audio.extent;
    struct foreign_extra extra = {
        .samples = input->facts.samples,
        .headroom = walk->audio.layout.headroom,
        .stretches = {[BEFORE_CHUNKS] = {0, walk->file.start},
                      [BEFORE_SAMPLES] = {extent->claim.start, extent->start},
                      [AFTER_SAMPLES] = {end_of_samples(walk, input), input->source.size}}};
    if (speakers_are_reordered(&input->speakers))
        for (uint32_t channel = 0; channel < input->facts.format.channels; channel++)
            extra.speakers.order[input->speakers.order[channel]] = (uint8_t)channel;
    return foreign_extra_add(input, &extra, failure);
}

// Adds the extra block only if the chunks are not enough.
static bool make_restorable(const struct chunk_walk *walk, struct input *input,
                            struct failure *failure) {
    return try_restoring(walk, input, failure) ||
           (failure->status == FLACUDA_ERROR_INPUT && add_extra(walk, input, failure) &&
            try_restoring(walk, input, failure));
}

bool foreign_complete(const struct chunk_walk *walk, struct input *input, const char *obstacle,
                      struct failure *failure) {
    if (make_restorable(walk, input, failure)) {
        if (!obstacle)
            return true;
        reader_warn(input, "flacuda -d can, but flac -d cannot restore this file byte for byte: %s",
                    obstacle);
    } else if (failure->status == FLACUDA_ERROR_INPUT ||
               failure->status == FLACUDA_ERROR_UNSUPPORTED) {
        reader_warn(input,
                    "the chunks are kept, but this file cannot be restored byte for byte: %s",
                    failure->message);
    } else {
        return false;
    }
    input->facts.metadata_left_behind = true;
    return true;
}
