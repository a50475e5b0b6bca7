#include "container/foreign_restore.h"

#include <inttypes.h>

#include "base/portable.h"

static bool refuse_length(uint64_t samples, struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT,
                "the foreign metadata does not fit the audio: it is for another length than "
                "%" PRIu64 " samples",
                samples);
}

// The padding after the audio is not kept. Some files end without it, as their outer size shows.
static void add_padding(struct envelope *envelope, const struct original *original,
                        uint64_t audio_size) {
    const struct dialect *dialect = original->dialect;
    const uint64_t unpadded =
        original->count - chunk_header_bytes(dialect) + audio_size - original->audio_prefix_bytes;
    const bool lacks_it = !envelope->tail.count && original->outer_size == unpadded;
    const size_t padding = lacks_it ? 0 : chunk_padding(dialect, audio_size);
    envelope->padding += padding;
    if (original->outer_size != unpadded + padding)
        envelope->doubt = "its chunks do not add up to the size that its header states";
}

// Works out what lay between the last sample and the next chunk, from the sizes in the chunks.
static bool fit_length(struct envelope *envelope, const struct original *original, uint64_t samples,
                       struct failure *failure) {
    const size_t sample_bytes = (size_t)original->stored.layout.width * original->stored.channels;
    const uint64_t used = original->audio_prefix_bytes + samples * sample_bytes;
    const uint64_t stated = original->audio_size, slack = stated - used;
    const bool is_padded_to_a_block =
        original->samples == samples && slack < LESSER(original->block_bytes, ENVELOPE_MAX_PADDING);
    if (slack < sample_bytes || is_padded_to_a_block) {
        envelope->padding = (size_t)slack;
        if (slack)
            envelope->doubt = "the bytes after its last sample were not kept";
        add_padding(envelope, original, stated);
        return true;
    }
    const bool is_unfinished =
        stated <= original->audio_prefix_bytes || size_is_placeholder(stated);
    if (!is_unfinished && stated != (uint32_t)used) // a size wraps round at 4 GiB
        return refuse_length(samples, failure);
    envelope->padding = chunk_padding(original->dialect, used);
    return true;
}

bool foreign_make_envelope(struct envelope *envelope, const struct original *original,
                           uint64_t samples, struct failure *failure) {
    *envelope = (struct envelope){
        .head = {original->bytes, original->head_bytes},
        .tail = {original->bytes + original->head_bytes, original->count - original->head_bytes},
        .layout = original->stored.layout,
        .speakers = original->extra.speakers};
    if (samples == FLACUDA_UNKNOWN_LENGTH)
        return true;
    if (original->has_extra)
        return samples == original->extra.samples || refuse_length(samples, failure);
    return fit_length(envelope, original, samples, failure);
}
