#include "container/extent.h"

#include <inttypes.h>

#include "base/portable.h"
#include "container/refusals.h"

#define WRAP_BYTES (UINT64_C(1) << 32)

struct claim claim_bytes(uint64_t start, uint64_t bytes) {
    return (struct claim){.start = start,
                          .end = start + LESSER(bytes, HUGE_SIZE),
                          .is_placeholder = size_is_placeholder(bytes)};
}

struct claim claim_chunk(const struct chunk_file *file, const struct chunk *chunk, uint64_t start) {
    const uint64_t end = GREATER(start, chunk->body + chunk->size);
    return (struct claim){.file = file,
                          .start = start,
                          .end = end,
                          .is_placeholder = size_is_placeholder(chunk->size),
                          .padding = chunk_padding(file->dialect, end - chunk->body)};
}

// Where the trailer starts if the audio ends at `end`: after the padding, unless the file lacks
// that.
static uint64_t successor_of(const struct extent *extent, struct input *input, uint64_t end) {
    const struct claim *claim = &extent->claim;
    return claim->file ? trailer_after_chunk(input, claim->file, end, claim->padding) : end;
}

// Whether a trailer, or the end of the input, lies where the audio is said to end.
static bool end_is_confirmed(const struct extent *extent, struct input *input) {
    struct source *source = &input->source;
    const uint64_t next = successor_of(extent, input, extent->end);
    const uint64_t max_zeros = extent->end == extent->start ? 0 : MAX_PADDING_BYTES;
    return trailer_begins_at(input, extent->claim.file, next) ||
           trailer_begins_at(input, extent->claim.file, source_skip_zeros(source, next, max_zeros));
}

// Where the trailer starts if the header is right, as even one that is to be ignored may be.
static uint64_t claimed_successor(const struct claim *claim) {
    return claim->is_placeholder ? UINT64_MAX : claim->end + claim->padding;
}

static void begin_search(struct extent *extent, struct input *input, enum extent_state state) {
    extent->state = state;
    trailer_search_begin(&extent->search, input, extent->claim.file, extent->end);
    if (input->options.ignore_chunk_sizes)
        extent->search.expected = claimed_successor(&extent->claim);
}

void extent_set_format(struct extent *extent, const struct stored_format *stored) {
    extent->channels = stored->channels;
    extent->sample_bytes = (size_t)stored->layout.width * stored->channels;
}

void extent_begin(struct extent *extent, struct input *input, struct claim claim) {
    struct source *source = &input->source;
    claim.end = GREATER(claim.start, claim.end);
    const bool is_echoed = claim.echo_bytes && (claim.is_placeholder || claim.end == claim.start) &&
                           input->signature &&
                           signature_at(source, claim.start) == input->signature;
    if (!is_echoed)
        claim.echo_bytes = 0;
    extent->claim = claim;
    extent->state = EXTENT_CLAIMED;
    extent->start = claim.start + claim.echo_bytes;
    extent->end = claim.end;
    if (is_echoed || input->options.ignore_chunk_sizes ||
        (claim.is_placeholder &&
         !(source->seekable && claim.end <= source->size && end_is_confirmed(extent, input)))) {
        extent->end = extent->start;
        begin_search(extent, input, EXTENT_OPEN);
    }
}

// Judges the header's claim, now that what follows the claimed end can be seen.
static bool check_claim(struct extent *extent, struct input *input, struct failure *failure) {
    const struct source *source = &input->source;
    const struct input_options *options = &input->options;
    const uint64_t claimed = extent->end - extent->start;
    if (source->size < extent->end)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the file is cut short: it has %" PRIu64 " of its %" PRIu64
                    " bytes of audio; --ignore-chunk-sizes encodes what there is",
                    source->size - LESSER(source->size, extent->start), claimed);
    const bool goes_on = source->size > extent->end && !end_is_confirmed(extent, input);
    const bool may_have_wrapped = extent->claim.may_wrap && !options->trust_chunk_sizes &&
                                  input->facts.samples == FLACUDA_UNKNOWN_LENGTH &&
                                  source->size >= extent->end + WRAP_BYTES;
    if (goes_on && !claimed) {
        reader_warn(input, "the header is unfinished: it counts no audio, and "
                           "all that follows it is encoded");
        begin_search(extent, input, EXTENT_OPEN);
    } else if (may_have_wrapped && (goes_on || source->seekable)) {
        // In a file this large, any size that samples spell would fit, so what looks like a chunk
        // at the claimed end proves nothing.
        begin_search(extent, input, EXTENT_WRAPPED);
    } else {
        extent->state = EXTENT_FINAL;
        extent->was_claimed = true;
        extent->successor = successor_of(extent, input, extent->end);
    }
    return true;
}

static bool close_wrapped(struct extent *extent, struct input *input, uint64_t end,
                          struct failure *failure) {
    const uint64_t excess = (end - extent->end) % WRAP_BYTES;
    if (excess > extent->claim.padding)
        return trailer_refuse_unknown(input, extent->end, true, failure);
    if (end - excess > extent->end)
        reader_warn(input, "the header's size has wrapped round at 4 GiB; all "
                           "the audio is encoded");
    extent->end = end - excess;
    return true;
}

// The forward search finds only chunks whose names it knows. This looks back from `*end` for
// others, and moves `*end` to the first of them.
static bool leave_unknown_chunks(struct extent *extent, struct input *input, uint64_t floor,
                                 uint64_t *end, struct failure *failure) {
    if (!extent->claim.file)
        return true;
    const uint64_t first = trailer_search_back(extent->claim.file, extent->start,
                                               GREATER(extent->sample_bytes, 1), floor, *end);
    // With several channels, loud ones beside a silent one spell a name and a size too easily.
    if (first < *end && extent->channels > 2 && first != claimed_successor(&extent->claim) &&
        !trailer_refuse_unknown(input, first, true, failure))
        return false;
    *end = first;
    return true;
}

// Ends the audio where the search found the trailer, or else at the end of the input. `offset` is
// the first byte that has not been handed out as audio.
static bool close_open(struct extent *extent, struct input *input, uint64_t offset,
                       struct failure *failure) {
    struct source *source = &input->source;
    uint64_t end = LESSER(extent->search.found, source->size);
    const uint64_t floor = GREATER(extent->end, offset);
    if (source->size < extent->start)
        return refuse_early_end(failure);
    if (end < LESSER(floor, source->size))
        return fail(failure, FLACUDA_ERROR_INPUT,
                    source->seekable ? "a closing APE tag states an impossible size"
                                     : "a closing APE tag has no header, and is too long to tell "
                                       "from audio in a pipe; read it from a file");
    if (extent->claim.echo_bytes) {
        // SoX writes a third header after the audio. Without that, the second began a joined file.
        if (end > extent->start && signature_at(source, end) != input->signature)
            return fail(failure, FLACUDA_ERROR_INPUT,
                        "a second header follows the first, at offset %" PRIu64
                        "; cut the first one off",
                        extent->claim.start);
        extent->end = end;
        extent->successor = end + extent->claim.echo_bytes;
        return true;
    }
    if (!leave_unknown_chunks(extent, input, floor, &end, failure))
        return false;
    extent->successor = end;
    if (extent->state == EXTENT_WRAPPED)
        return close_wrapped(extent, input, end, failure);
    extent->end = end == claimed_successor(&extent->claim) ? extent->claim.end : end;
    return true;
}

static bool advance(struct extent *extent, struct input *input, uint64_t offset, size_t count,
                    struct failure *failure) {
    struct source *source = &input->source;
    if (!source->seekable)
        source_view(source, offset, count + LOOKAHEAD_BYTES);
    const uint64_t size = source->size; // read once: the views below may reach the end of a pipe
    const bool end_is_in_sight = size != SOURCE_UNKNOWN_SIZE;
    if (extent->state == EXTENT_CLAIMED && (end_is_in_sight || extent->end <= offset + count) &&
        !check_claim(extent, input, failure))
        return false;
    if (extent->state == EXTENT_TO_END && end_is_in_sight) {
        extent->state = EXTENT_FINAL;
        extent->end = extent->successor = size;
        return size >= extent->start || refuse_early_end(failure);
    }
    if (extent->state != EXTENT_OPEN && extent->state != EXTENT_WRAPPED)
        return true;
    if (!trailer_search_advance(&extent->search,
                                end_is_in_sight ? size : offset + count + LOOKAHEAD_BYTES) &&
        !end_is_in_sight)
        return true;
    const bool ok = close_open(extent, input, offset, failure);
    extent->state = EXTENT_FINAL;
    return ok;
}

bool extent_advance(struct extent *extent, struct input *input, uint64_t offset, size_t count,
                    struct failure *failure) {
    if (extent->state == EXTENT_FINAL)
        return true;
    const uint64_t held = source_hold(&input->source, offset);
    const bool ok = advance(extent, input, offset, count, failure);
    source_end_hold(&input->source, held);
    return ok;
}

struct trailer extent_trailer(const struct extent *extent) {
    const struct claim *claim = &extent->claim;
    return (struct trailer){
        .file = claim->file,
        .offset = extent->successor,
        .padded_end = claim->file ? claim->file->end + 1 : extent->end + claim->padding,
        .sample_bytes = extent->sample_bytes,
        .adjoins_audio = true,
    };
}
