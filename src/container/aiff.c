// Reads AIFF and AIFF-C, with their text chunks.
#include <inttypes.h>

#include "base/bytes.h"
#include "base/portable.h"
#include "container/aiff_dialects.h"
#include "container/aiff_format.h"
#include "container/foreign_check.h"
#include "container/refusals.h"
#include "container/set_facts.h"
#include "container/speaker_chunk.h"
#include "tags/tag_text.h"

// The whole body of each of these chunks is the value of one tag.
static const struct {
    const char *chunk, *tag;
} text_chunks[] = {
    {"NAME", "TITLE"}, {"AUTH", "ARTIST"}, {"(c) ", "COPYRIGHT"}, {"ANNO", "COMMENT"}};

struct aiff {
    struct chunk_walk walk;
    struct speaker_chunk speakers;
    uint64_t stated_samples; // in the format chunk
    uint32_t block_bytes;    // the audio may be padded to a multiple of this
};

static bool is_aifc(const struct aiff *aiff) {
    return aiff->walk.file.dialect == &aiff_dialects[AIFC];
}

static bool read_format(struct input *input, struct view body, struct stored_format *stored,
                        struct failure *failure) {
    struct aiff *aiff = input->state;
    return aiff_format_read(input, is_aifc(aiff), body, stored, &aiff->stated_samples, failure);
}

static struct claim locate_audio(struct input *input, const struct chunk *chunk,
                                 struct view prefix) {
    struct aiff *aiff = input->state;
    aiff->block_bytes = (uint32_t)load_be(prefix.bytes + 4, 4);
    const uint64_t start = chunk->body + prefix.count + load_be(prefix.bytes, 4);
    struct claim claim = claim_chunk(&aiff->walk.file, chunk, start);
    claim.may_wrap = true;
    return claim;
}

// SoX signs every AIFF with one comment, which says nothing about the recording.
static bool is_sox_signature(struct input *input, const struct chunk *chunk) {
    enum { TEXT_AT = 9 };
    static const char text[] = "\x10Processed by SoX";
    return chunk_is(chunk, "COMT") && chunk->size == TEXT_AT + sizeof text - 1 &&
           source_matches(&input->source, chunk->body + TEXT_AT, text, sizeof text - 1);
}

static bool read_metadata(struct input *input, const struct chunk *chunk, struct failure *failure) {
    struct aiff *aiff = input->state;
    if (chunk_is(chunk, "CHAN"))
        return speaker_chunk_read(&aiff->speakers, input, chunk, failure);
    struct view body;
    for (size_t i = 0; i < COUNT_OF(text_chunks); i++)
        if (chunk_is(chunk, text_chunks[i].chunk))
            return chunk_view_tags(input, chunk, &body, failure) &&
                   tag_text_offer_padded(&input->tags, text_chunks[i].tag, body, failure);
    return is_sox_signature(input, chunk) || chunk_leave_behind(input, chunk->name);
}

static uint64_t stated_bytes(const struct aiff *aiff) {
    return aiff->stated_samples * aiff->walk.audio.extent.sample_bytes;
}

// The audio chunk's size counts any padding, and the count of samples does not. If they differ by
// more than padding explains, all of the chunk is taken as audio.
static void leave_out_padding(struct aiff *aiff, struct input *input) {
    const struct extent *extent = &aiff->walk.audio.extent;
    const uint64_t stated = stated_bytes(aiff), held = extent->end - extent->start;
    if ((!extent->was_claimed && extent->state != EXTENT_CLAIMED) || stated > held ||
        input->options.ignore_chunk_sizes)
        return;
    if (held - stated < LESSER(GREATER(aiff->block_bytes, 2), MAX_SLACK_BYTES))
        aiff->walk.audio.max_samples = aiff->stated_samples;
    else
        reader_warn(input,
                    "the header counts %" PRIu64 " bytes of audio in one place and %" PRIu64
                    " in another; all that is there is encoded",
                    stated, held);
}

// Refuses fewer samples than the format chunk counts. The end of the audio must be known.
static bool check_count(const struct aiff *aiff, struct input *input, struct failure *failure) {
    const struct extent *extent = &aiff->walk.audio.extent;
    return size_is_placeholder(aiff->stated_samples) || size_is_placeholder(stated_bytes(aiff)) ||
           facts_check_count(input, (extent->end - extent->start) / extent->sample_bytes,
                             aiff->stated_samples, failure);
}

static const char *find_obstacle_to_flac(const struct aiff *aiff, struct input *input) {
    const struct chunk_walk *walk = &aiff->walk;
    if (!view_is_zero(source_view(&input->source, walk->audio_chunk.body, AIFF_AUDIO_PREFIX_BYTES)))
        return "it cannot write an SSND chunk with an offset or a block size";
    const bool same_format = aiff_format_matches(input, is_aifc(aiff), &walk->format_chunk);
    return foreign_find_obstacle(walk, input, same_format, true);
}

static bool finish_aiff(struct input *input, struct failure *failure) {
    struct aiff *aiff = input->state;
    struct chunk_walk *walk = &aiff->walk;
    const bool has_room_for_speakers =
        walk->file.end > walk->audio.extent.claim.end + APPLE_LAYOUT_HEADER_BYTES;
    if (has_room_for_speakers &&
        !speaker_chunk_await(&aiff->speakers, &walk->audio, input, failure))
        return false;
    bool at_end;
    return chunk_walk_finish(walk, input, &at_end, failure) &&
           (!at_end || (check_count(aiff, input, failure) &&
                        speaker_chunk_check_late(&aiff->speakers, input, failure)));
}

static const struct chunk_handlers handlers = {
    .state_bytes = sizeof(struct aiff),
    .read_format = read_format,
    .audio_prefix_bytes = AIFF_AUDIO_PREFIX_BYTES,
    .locate_audio = locate_audio,
    .read_metadata = read_metadata,
    .finish = finish_aiff,
};

static bool aiff_begins_at(struct source *source, uint64_t start) {
    struct chunk_file file;
    return chunk_file_open(&file, source, start, aiff_dialects, AIFF_VARIANTS);
}

static bool open_aiff(struct input *input, uint64_t start, struct failure *failure) {
    struct chunk_file file;
    if (!chunk_file_open(&file, &input->source, start, aiff_dialects, AIFF_VARIANTS))
        return refuse_early_end(failure);
    struct aiff *aiff = chunk_walk_open(input, &file, &handlers, failure);
    if (!aiff)
        return false;
    struct chunk_walk *walk = &aiff->walk;
    leave_out_padding(aiff, input);
    if (!uncompressed_begin(&walk->audio, input, &walk->stored, failure) ||
        (input->source.seekable && !check_count(aiff, input, failure)) ||
        !speaker_chunk_apply(&aiff->speakers, input, failure))
        return false;
    return !walk->foreign.id ||
           foreign_complete(walk, input, find_obstacle_to_flac(aiff, input), failure);
}

const struct container_reader aiff_reader = {
    .begins_at = aiff_begins_at, .open = open_aiff, .keeps_foreign_metadata = true};
