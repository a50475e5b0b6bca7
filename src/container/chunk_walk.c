#include "container/chunk_walk.h"

#include <inttypes.h>

#include "base/portable.h"
#include "container/refusals.h"
#include "tags/id3.h"

bool chunk_view_tags(struct input *input, const struct chunk *chunk, struct view *body,
                     struct failure *failure) {
    if (!reader_count_metadata(input, chunk->size, failure))
        return false;
    *body = chunk_view(&input->source, chunk, MAX_METADATA_BYTES);
    if (body->count < chunk->size)
        body->count = 0;
    return true;
}

bool chunk_leave_behind(struct input *input, const char *name) {
    tags_leave_behind(&input->tags, "'%s' chunk", name);
    return true;
}

static bool read_format(struct chunk_walk *walk, struct input *input, const struct chunk *chunk,
                        struct failure *failure) {
    if (walk->format_chunk.role) {
        walk->repeats_chunk = true;
        tags_leave_behind(&input->tags, "a second format chunk");
        return true;
    }
    walk->format_chunk = *chunk;
    const struct view body = chunk_view(&input->source, chunk, FORMAT_CHUNK_BYTES);
    if (!walk->handlers->read_format(input, body, &walk->stored, failure))
        return false;
    extent_set_format(&walk->audio.extent, &walk->stored);
    return true;
}

// Such as a list of cues or markers whose count is 0.
static bool is_empty(struct input *input, const struct chunk *chunk) {
    enum { MAX_EMPTY_BYTES = 32 };
    const struct view body = chunk_view(&input->source, chunk, MAX_EMPTY_BYTES);
    return body.count == chunk->size && view_is_zero(body);
}

static bool read_body(struct chunk_walk *walk, struct input *input, const struct chunk *chunk,
                      struct failure *failure) {
    if (chunk->role == CHUNK_FORMAT)
        return read_format(walk, input, chunk, failure);
    if (chunk->role == CHUNK_FILLER || is_empty(input, chunk))
        return true;
    if (chunk->role == CHUNK_METADATA || chunk->role == CHUNK_LIST)
        return walk->handlers->read_metadata(input, chunk, failure);
    if (chunk->role != CHUNK_ID3)
        return chunk_leave_behind(input, chunk->name);
    struct view body;
    return chunk_view_tags(input, chunk, &body, failure) && id3_read(&input->tags, body, failure);
}

// Judges a chunk inside which the input ends. If the chunk fits the size that the file's header
// states, the file was merely cut there, and only that chunk is lost.
static bool accept_cut_chunk(const struct chunk_walk *walk, struct input *input,
                             const struct chunk *chunk, struct failure *failure) {
    if (chunk->body + chunk->size > walk->file.end)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the file is cut short or damaged: its '%s' chunk claims %" PRIu64
                    " bytes, more than the file has",
                    chunk->name, chunk->size);
    if (chunk->role != CHUNK_FILLER)
        tags_leave_behind(&input->tags, "an incomplete '%s' chunk", chunk->name);
    return true;
}

// Reads any chunk but the audio chunk, and sets `*next` to where the next part starts.
static bool read_chunk(struct chunk_walk *walk, struct input *input, const struct chunk *chunk,
                       uint64_t *next, struct failure *failure) {
    struct source *source = &input->source;
    const uint64_t end = chunk->body + chunk->size;
    if (++walk->chunk_count >= MAX_CHUNKS) // the audio chunk makes one more
        return refuse_too_many_parts(failure);
    if (end <= source->size) {
        input->tags.keeps_copy = walk->foreign.id != NULL;
        const bool ok = read_body(walk, input, chunk, failure);
        input->tags.keeps_copy = false;
        if (!ok)
            return false;
    }
    if (!source_reaches(source, end)) {
        *next = source->size;
        return accept_cut_chunk(walk, input, chunk, failure);
    }
    const struct dialect *dialect = walk->file.dialect;
    const size_t padding = chunk_padding(dialect, chunk->size);
    *next = trailer_after_chunk(input, &walk->file, end, padding);
    if (!walk->audio_chunk.role && padding && *next == end && !dialect->padding_is_optional)
        reader_warn(input, "the '%s' chunk lacks its padding", chunk->name);
    return foreign_blocks_add(&walk->foreign, input, chunk->start, *next, failure);
}

static bool begin_audio(struct chunk_walk *walk, struct input *input, const struct chunk *chunk,
                        struct failure *failure) {
    walk->audio_chunk = *chunk;
    const size_t prefix_bytes = walk->handlers->audio_prefix_bytes;
    const struct view prefix = source_view(&input->source, chunk->body, prefix_bytes);
    if (prefix.count < prefix_bytes)
        return refuse_early_end(failure);
    const struct claim claim = walk->handlers->locate_audio(input, chunk, prefix);
    extent_begin(&walk->audio.extent, input, claim);
    return foreign_blocks_add(&walk->foreign, input, chunk->start, claim.start, failure);
}

static const char *describe_other_audio(const struct chunk_walk *walk, struct input *input,
                                        const struct chunk *chunk) {
    const struct chunk_handlers *handlers = walk->handlers;
    return handlers->describe_other_audio ? handlers->describe_other_audio(input, chunk) : NULL;
}

static bool walk_to_audio(struct chunk_walk *walk, struct input *input, struct failure *failure) {
    const struct chunk_file *file = &walk->file;
    uint64_t offset = file->first_chunk;
    struct chunk chunk;
    while (chunk_at(file, offset, &chunk)) {
        if (chunk.role == CHUNK_AUDIO)
            return begin_audio(walk, input, &chunk, failure);
        const char *other_audio = describe_other_audio(walk, input, &chunk);
        if (other_audio)
            return fail(failure, FLACUDA_ERROR_UNSUPPORTED, "%s cannot be read", other_audio);
        if (!read_chunk(walk, input, &chunk, &offset, failure))
            return false;
    }
    if (offset == file->end)
        return fail(failure, FLACUDA_ERROR_INPUT, "there is no chunk of audio");
    return source_reaches(&input->source,
                          GREATER(file->end, offset + chunk_header_bytes(file->dialect)))
               ? fail(failure, FLACUDA_ERROR_INPUT, "the file is damaged before its audio")
               : refuse_early_end(failure);
}

// The end of the audio must be known.
static bool walk_after_audio(struct chunk_walk *walk, struct input *input,
                             struct failure *failure) {
    struct trailer trailer = extent_trailer(&walk->audio.extent);
    if (walk->foreign.end == walk->audio.extent.claim.start)
        walk->foreign.end = trailer.offset;
    struct chunk chunk;
    while (trailer_find_chunk(&trailer, input, &chunk, failure)) {
        if (!chunk.body)
            return true;
        const bool is_audio = chunk.role == CHUNK_AUDIO;
        if ((is_audio && chunk.size > walk->handlers->audio_prefix_bytes) ||
            describe_other_audio(walk, input, &chunk))
            return trailer_refuse_audio(input, chunk.start, "a second chunk", failure);
        if (!read_chunk(walk, input, &chunk, &trailer.offset, failure))
            return false;
        walk->repeats_chunk |= is_audio;
        trailer.adjoins_audio = is_audio; // samples may follow a size that was never filled in
    }
    return false;
}

static bool begin_walk(struct chunk_walk *walk, struct input *input, struct failure *failure) {
    const struct chunk_file *file = &walk->file;
    const bool is_file = input->source.seekable;
    if (input->options.foreign_metadata == FOREIGN_KEEP && !is_file)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "foreign metadata cannot be kept from a pipe");
    walk->audio.max_samples = UINT64_MAX;
    if (input->options.foreign_metadata != FOREIGN_DROP && is_file)
        walk->foreign.id = file->dialect->foreign_id;

    struct extent *extent = &walk->audio.extent;
    if (!foreign_blocks_add(&walk->foreign, input, file->start, file->first_chunk, failure) ||
        !walk_to_audio(walk, input, failure))
        return false;
    if (is_file && (!extent_advance(extent, input, extent->start, 0, failure) ||
                    !walk_after_audio(walk, input, failure)))
        return false;
    return walk->format_chunk.role ||
           fail(failure, FLACUDA_ERROR_INPUT,
                is_file ? "the header is damaged: it has no format chunk"
                        : "no format chunk comes before the audio, as it must in a pipe");
}

bool chunk_walk_finish(struct chunk_walk *walk, struct input *input, bool *at_end,
                       struct failure *failure) {
    return uncompressed_finish(&walk->audio, input, at_end, failure) &&
           (!*at_end || walk_after_audio(walk, input, failure));
}

static bool read_samples(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                         size_t *got, struct failure *failure) {
    struct chunk_walk *walk = input->state;
    return uncompressed_read(&walk->audio, input, position, samples, pcm, got, failure);
}

static bool finish_samples(struct input *input, struct failure *failure) {
    struct chunk_walk *walk = input->state;
    bool at_end;
    return walk->handlers->finish ? walk->handlers->finish(input, failure)
                                  : chunk_walk_finish(walk, input, &at_end, failure);
}

void *chunk_walk_open(struct input *input, const struct chunk_file *file,
                      const struct chunk_handlers *handlers, struct failure *failure) {
    static const struct sample_reader reader = {.read = read_samples, .finish = finish_samples};
    struct chunk_walk *walk = reader_attach(input, &reader, handlers->state_bytes, failure);
    if (!walk)
        return NULL;
    walk->file = *file;
    walk->handlers = handlers;
    return begin_walk(walk, input, failure) ? walk : NULL;
}
