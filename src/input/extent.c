#include "input/extent.h"

#include <inttypes.h>

#include "base/portable.h"

static bool metadata_or_end_follows(const struct extent *extent, struct source *source) {
    const uint64_t next = chunk_successor(extent->file, &extent->chunk);
    struct chunk chunk;
    return next == source->size || chunk_at(extent->file, next, &chunk) ||
           loose_tag_is_at(source, next);
}

// SoX, unable to rewrite a Wave64 header in a pipe, writes it again before the audio and after it.
static void skip_echo(struct extent *extent, struct source *source) {
    const struct chunk_file *file = extent->file;
    if (file->dialect->kind != WAVE64 ||
        !source_matches(source, extent->start, file->dialect->magic, file->dialect->name_bytes))
        return;
    extent->echo_bytes = (size_t)(extent->start - file->start);
    extent->start += extent->echo_bytes;
}

void extent_begin(struct extent *extent, struct input *input, const struct chunk_file *file,
                  const struct chunk *chunk, uint64_t start) {
    struct source *source = &input->source;
    *extent = (struct extent){
        EXTENT_CLAIMED, start, GREATER(start, chunk->body + chunk->size), file, *chunk, false, 0};
    extent->chunk.size = extent->end - chunk->body;
    if (input->options.ignore_chunk_sizes) {
        extent->state = EXTENT_TO_END;
    } else if (size_is_placeholder(chunk->size) &&
               !(source->seekable && extent->end <= source->size &&
                 metadata_or_end_follows(extent, source))) {
        skip_echo(extent, source);
        extent->state = EXTENT_OPEN;
        extent->end = extent->start;
    }
}

static bool audio_follows(const struct extent *extent, struct source *source) {
    if (extent->end == source->size || metadata_or_end_follows(extent, source))
        return false;
    if (extent->end == extent->start)
        return true;
    const struct view rest = source_view(source, extent->end, LOOKAHEAD_BYTES);
    if (rest.count < LOOKAHEAD_BYTES && view_is_zero(rest))
        return false;
    // Writers update both sizes together. If the outer one counts these bytes, they may as
    // well be damaged metadata.
    const uint64_t seen = source->seekable ? source->size : extent->end + rest.count;
    return seen >= GREATER(extent->end, extent->file->end) + MIN_UNCOUNTED_BYTES;
}

static bool check_claim(struct extent *extent, struct input *input, struct failure *failure) {
    const uint64_t size = input->source.size, claimed = extent->end - extent->start;
    if (size < extent->end)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the file is cut short: it has %" PRIu64 " of its %" PRIu64
                    " bytes of audio; --ignore-chunk-sizes encodes what there is",
                    size - LESSER(size, extent->start), claimed);
    if (!audio_follows(extent, &input->source)) {
        extent->state = EXTENT_FINAL;
        extent->was_claimed = true;
        return true;
    }
    if (input->report.facts.samples != FLACUDA_UNKNOWN_LENGTH)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the audio goes on past the %" PRIu64
                    " bytes that the header counts; --ignore-chunk-sizes reads it all",
                    claimed);
    report_add_warning(&input->report,
                       "the header is unfinished: it counts %" PRIu64
                       " bytes of audio, and more follow; all are encoded",
                       claimed);
    extent->state = EXTENT_OPEN;
    return true;
}

// Looks backwards for well-known chunks that fill the input exactly up to `end`.
static uint64_t chunks_before(const struct chunk_file *file, uint64_t floor, uint64_t end) {
    const struct dialect *dialect = file->dialect;
    const size_t header_bytes = chunk_header_bytes(dialect);
    floor = GREATER(floor, end - LESSER(end, LOOKAHEAD_BYTES));
    const struct view tail = source_view(file->source, floor, (size_t)(end - floor));
    size_t kept = tail.count;
    for (size_t at = kept; at-- > 0;) {
        if (kept - at < header_bytes)
            continue;
        // Nearly every place fails this cheap test of its size, and is not parsed.
        const uint8_t *header = tail.bytes + at;
        struct chunk chunk;
        if (dialect_load(dialect, header + dialect->name_bytes, dialect->size_bytes) > kept - at ||
            !header[0] || !chunk_parse(dialect, (struct view){header, header_bytes}, at, &chunk))
            continue;
        const uint64_t chunk_end = chunk.body + chunk.size;
        if (chunk.role != CHUNK_UNKNOWN && chunk_end <= kept &&
            chunk_end + chunk_padding(dialect, chunk.size) >= kept)
            kept = at;
    }
    return floor + kept;
}

static void find_open_end(struct extent *extent, struct source *source, uint64_t offset) {
    const struct dialect *dialect = extent->file->dialect;
    const uint64_t floor = LESSER(GREATER(extent->end, offset), source->size);
    const uint64_t echo = source->size - extent->echo_bytes;
    if (extent->echo_bytes && source->size >= floor + extent->echo_bytes &&
        source_matches(source, echo, dialect->magic, dialect->name_bytes)) {
        extent->end = echo;
    } else {
        extent->echo_bytes = 0;
        const uint64_t end = chunks_before(extent->file, floor, loose_tags_at_end(source, floor));
        const uint64_t tag = loose_id3v2_before(source, floor, end);
        extent->end = tag < end ? chunks_before(extent->file, floor, tag) : end;
    }
}

bool extent_advance(struct extent *extent, struct input *input, uint64_t offset, size_t count,
                    struct failure *failure) {
    struct source *source = &input->source;
    if (extent->state == EXTENT_FINAL)
        return true;
    if (!source->seekable)
        source_view(source, offset, count + LOOKAHEAD_BYTES);
    const bool end_is_in_sight = source->size != SOURCE_UNKNOWN_SIZE;
    if (extent->state == EXTENT_CLAIMED && (end_is_in_sight || extent->end <= offset + count) &&
        !check_claim(extent, input, failure))
        return false;
    if (extent->state == EXTENT_FINAL || !end_is_in_sight)
        return true;

    if (extent->state == EXTENT_OPEN)
        find_open_end(extent, source, offset);
    else
        extent->end = source->size;
    extent->state = EXTENT_FINAL;
    return extent->end >= extent->start || refuse_early_end(failure);
}

uint64_t extent_successor(const struct extent *extent) {
    return extent->was_claimed ? chunk_successor(extent->file, &extent->chunk)
                               : extent->end + extent->echo_bytes;
}
