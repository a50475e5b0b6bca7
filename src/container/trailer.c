#include "container/trailer.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/portable.h"
#include "container/loose_tags.h"
#include "container/refusals.h"
#include "container/trailer_search.h"

// After a chunk or a tag, fewer unknown bytes than this are too few to be a recording.
enum { MAX_DEBRIS_BYTES = 1024 };

static bool leave_out(struct input *input, uint64_t offset, const char *what) {
    input->facts.audio_left_behind = true;
    reader_warn(input, "left out: %s after the audio, from offset %" PRIu64, what, offset);
    return true;
}

bool trailer_refuse_audio(struct input *input, uint64_t offset, const char *what,
                          struct failure *failure) {
    if (input->options.trust_chunk_sizes)
        return leave_out(input, offset, what);
    return fail(failure, FLACUDA_ERROR_INPUT,
                "more audio follows at offset %" PRIu64
                ", in %s; split the file there, or give --trust-chunk-sizes to leave it out",
                offset, what);
}

bool trailer_refuse_unknown(struct input *input, uint64_t offset, bool may_be_samples,
                            struct failure *failure) {
    if (input->options.trust_chunk_sizes)
        return leave_out(input, offset, "unknown bytes");
    return fail(failure, FLACUDA_ERROR_INPUT,
                "the unknown bytes from offset %" PRIu64
                " on may be audio that the header does not count; %s--trust-chunk-sizes leaves "
                "them out",
                offset,
                may_be_samples && !input->options.ignore_chunk_sizes
                    ? "--ignore-chunk-sizes takes them as audio, and "
                    : "");
}

bool trailer_begins_at(struct input *input, const struct chunk_file *file, uint64_t offset) {
    struct source *source = &input->source;
    struct chunk chunk;
    return signature_of_join(source, offset, input->signature) || offset == source->size ||
           (file && chunk_at(file, offset, &chunk)) || loose_tag_at(source, offset).bytes;
}

uint64_t trailer_after_chunk(struct input *input, const struct chunk_file *file, uint64_t end,
                             size_t padding) {
    return !padding || trailer_begins_at(input, NULL, end) ? end
                                                           : chunk_successor(file, end, padding);
}

// Whether the rest of the input is too short to be audio: less than a sample where it adjoins
// uncompressed audio, and less than MAX_DEBRIS_BYTES elsewhere.
static bool is_debris(const struct trailer *trailer, struct input *input) {
    const size_t limit =
        trailer->adjoins_audio && trailer->sample_bytes ? trailer->sample_bytes : MAX_DEBRIS_BYTES;
    if (source_view(&input->source, trailer->offset, limit).count == limit)
        return false;
    struct trailer_search search;
    trailer_search_begin(&search, input, trailer->file, trailer->offset);
    return !trailer_search_advance(&search, input->source.size) ||
           !signature_at(&input->source, search.found);
}

// Moves past the zeros at `offset`. False if there are none, or too many.
static bool skip_padding(struct trailer *trailer, struct input *input) {
    const bool may_be_silence = trailer->adjoins_audio && trailer->sample_bytes;
    const uint64_t held =
        source_hold(&input->source, may_be_silence ? trailer->offset : UINT64_MAX);
    const uint64_t end = source_skip_zeros(&input->source, trailer->offset,
                                           may_be_silence ? MAX_PADDING_BYTES : UINT64_MAX);
    const bool is_padding =
        end > trailer->offset && (!may_be_silence || trailer_begins_at(input, trailer->file, end));
    source_end_hold(&input->source, held);
    if (!is_padding)
        return false;
    if (trailer->adjoins_audio && end > trailer->padded_end)
        leave_out(input, trailer->offset, "zeros");
    trailer->offset = end;
    return true;
}

static bool tag_is_whole(struct source *source, uint64_t offset, struct loose_tag tag) {
    const uint64_t held = source_hold(source, offset);
    const bool is_whole = source_reaches(source, offset + tag.bytes);
    source_end_hold(source, held);
    return is_whole;
}

static bool refuse_cut_tag(struct input *input, uint64_t offset, struct failure *failure) {
    if (input->options.trust_chunk_sizes)
        return leave_out(input, offset, "an incomplete tag");
    return fail(failure, FLACUDA_ERROR_INPUT,
                "the file is cut short or damaged inside a tag after its audio, at offset %" PRIu64
                "; --trust-chunk-sizes leaves it out",
                offset);
}

// "TAG" may begin a chunk's name as well, so bytes that could be either are a chunk if they lie
// within the size that the file's header states.
static bool is_counted(const struct chunk_file *file, const struct chunk *chunk) {
    return chunk->has_legal_name &&
           chunk->body + chunk->size <= LESSER(file->end, file->source->size);
}

bool trailer_find_chunk(struct trailer *trailer, struct input *input, struct chunk *chunk,
                        struct failure *failure) {
    struct source *source = &input->source;
    *chunk = (struct chunk){0};
    while (source_view(source, trailer->offset, 1).count) {
        if (++trailer->part_count > MAX_CHUNKS)
            return refuse_too_many_parts(failure);
        const struct signature *joined =
            signature_of_join(source, trailer->offset, input->signature);
        if (joined) {
            char what[64];
            snprintf(what, sizeof what, "a joined %s file", joined->name);
            return trailer_refuse_audio(input, trailer->offset, what, failure);
        }
        struct chunk next;
        const bool is_chunk = trailer->file && chunk_at(trailer->file, trailer->offset, &next);
        const struct loose_tag tag = loose_tag_at(source, trailer->offset);
        if (is_chunk && (!tag.bytes || is_counted(trailer->file, &next))) {
            trailer->adjoins_audio = false;
            *chunk = next;
            return true;
        }
        if (tag.bytes) {
            trailer->adjoins_audio = false;
            if (!tag_is_whole(source, trailer->offset, tag))
                return refuse_cut_tag(input, trailer->offset, failure);
            if (!loose_tag_read(input, tag, &trailer->offset, failure))
                return false;
        } else if (!skip_padding(trailer, input)) {
            return is_debris(trailer, input)
                       ? leave_out(input, trailer->offset, "a few stray bytes")
                       : trailer_refuse_unknown(input, trailer->offset, trailer->sample_bytes,
                                                failure);
        }
    }
    return true;
}

bool trailer_read(struct trailer trailer, struct input *input, struct failure *failure) {
    struct chunk none;
    return trailer_find_chunk(&trailer, input, &none, failure);
}
