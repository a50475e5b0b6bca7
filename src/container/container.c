// Walks the chunks of a WAV, an AIFF or a CAF. In a pipe, the walk pauses at the audio and goes on
// once that has been read.
#include "container/container.h"

#include <inttypes.h>
#include <string.h>

#include "base/bytes.h"
#include "base/portable.h"
#include "container/caf_strings.h"
#include "container/foreign.h"
#include "container/layout_chunk.h"
#include "container/libsndfile_decoder.h"
#include "container/sample_count.h"

static struct view view_body(struct input *input, const struct chunk *chunk, size_t limit) {
    return source_view(&input->source, chunk->body, (size_t)LESSER(chunk->size, limit));
}

static bool read_format(struct container *container, struct input *input, const struct chunk *chunk,
                        struct failure *failure) {
    if (container->format_chunk.role) {
        container->repeats_chunk = true;
        report_left_behind(&input->report, "a second format chunk");
        return true;
    }
    container->format_chunk = *chunk;
    const struct dialect *dialect = container->file.dialect;
    const struct view body = view_body(input, chunk, DESCRIPTION_BYTES);
    struct description *description = &container->description;
    const bool ok = dialect->kind == CAF ? describe_caf(description, body, &input->report, failure)
                    : dialect_is_aiff(dialect)
                        ? describe_aiff(description, dialect, body, &input->report, failure)
                        : describe_wave(description, dialect, body, &input->report, failure);
    extent_describe(&container->audio.extent, description);
    return ok && (!description->is_alac || input->source.seekable ||
                  fail(failure, FLACUDA_ERROR_UNSUPPORTED, "ALAC cannot be read from a pipe"));
}

static void read_long_sizes(struct container *container, struct view body) {
    if (container->file.dialect->kind != RF64 || body.count < 16)
        return;
    const uint64_t file_size = load_le(body.bytes, 8);
    container->file.end =
        size_is_placeholder(file_size) ? 0 : container->file.start + 8 + file_size;
    container->long_audio_size = LESSER(load_le(body.bytes + 8, 8), HUGE_SIZE);
}

// An empty list of cues or markers, or the note with which SoX signs every AIFF.
static bool says_nothing(struct input *input, const struct chunk *chunk) {
    static const char signature[] = "\x10Processed by SoX";
    const struct view body = view_body(input, chunk, 32);
    if (body.count < chunk->size)
        return false;
    return view_is_zero(body) || (chunk->role == CHUNK_LIST && body.count <= 4) ||
           (body.count == 26 && memcmp(body.bytes + 9, signature, sizeof signature - 1) == 0);
}

static bool read_tags(struct container *container, struct input *input, const struct chunk *chunk,
                      struct failure *failure) {
    if (!report_metadata_bytes(&input->report, chunk->size, failure))
        return false;
    const struct view body = view_body(input, chunk, MAX_METADATA_BYTES);
    if (body.count < chunk->size)
        return true; // the walk reports the missing end
    if (chunk->role == CHUNK_ID3)
        return id3_read(&input->tags, body, failure);
    if (chunk->role == CHUNK_STRINGS)
        return caf_strings_read(&input->tags, body, failure);
    if (chunk->role == CHUNK_LIST)
        return info_read(&input->tags, container->file.dialect, body, failure);
    return tags_offer(&input->tags, FROM_CONTAINER, chunk->tag_name, (const char *)body.bytes,
                      body.count, failure);
}

static void leave_behind(struct input *input, const struct chunk *chunk) {
    // A list goes by its type, which opens its body.
    const struct view type = view_body(input, chunk, chunk->role == CHUNK_LIST ? 4 : 0);
    char name[5];
    printable_name(name, type.count == 4 ? (const void *)type.bytes : chunk->name);
    report_left_behind(&input->report, "'%s' chunk", name);
}

static bool visit(struct container *container, struct input *input, const struct chunk *chunk,
                  struct failure *failure) {
    if (chunk->role == CHUNK_FORMAT)
        return read_format(container, input, chunk, failure);
    if (chunk->role == CHUNK_FILLER || says_nothing(input, chunk))
        return true;

    const bool is_info =
        chunk->role == CHUNK_LIST && source_matches(&input->source, chunk->body, "INFO", 4);
    if (is_info || chunk->role == CHUNK_ID3 || chunk->role == CHUNK_TEXT ||
        chunk->role == CHUNK_STRINGS)
        return read_tags(container, input, chunk, failure);
    if (chunk->role == CHUNK_SPEAKERS)
        return layout_chunk_keep(container, input, view_body(input, chunk, APPLE_LAYOUT_MAX_BYTES),
                                 failure);
    const struct view body = view_body(input, chunk, 16);
    if (chunk->role == CHUNK_LONG_SIZES)
        read_long_sizes(container, body);
    else if (chunk->role == CHUNK_PACKETS && body.count == 16)
        container->description.stated_samples = load_be(body.bytes + 8, 8);
    else
        leave_behind(input, chunk);
    return true;
}

// The bytes in an audio chunk that come before the audio, or before its offset is applied.
static size_t audio_prefix_bytes(const struct dialect *dialect) {
    return dialect->kind == CAF ? 4 : dialect_is_aiff(dialect) ? 8 : 0;
}

static bool begin_audio(struct container *container, struct input *input, struct chunk chunk,
                        struct failure *failure) {
    const struct dialect *dialect = container->file.dialect;
    container->audio_chunk = chunk;
    const size_t prefix_bytes = audio_prefix_bytes(dialect);
    const struct view prefix = source_view(&input->source, chunk.body, prefix_bytes);
    if (prefix.count < prefix_bytes)
        return refuse_early_end(failure);
    uint64_t start = chunk.body + prefix_bytes;
    if (dialect->kind == RF64 && chunk.size == UINT32_MAX)
        chunk.size = container->long_audio_size;
    if (dialect_is_aiff(dialect)) {
        start += load_be(prefix.bytes, 4);
        container->audio_block_bytes = (uint32_t)load_be(prefix.bytes + 4, 4);
    }
    const uint64_t end = GREATER(start, chunk.body + chunk.size);
    const bool may_echo = dialect->kind == WAVE64 || dialect->kind == CAF;
    const struct claim claim = {.file = &container->file,
                                .start = start,
                                .end = end,
                                .is_placeholder = size_is_placeholder(chunk.size),
                                .may_wrap = dialect->size_bytes == 4 && dialect->kind != RF64,
                                .padding = chunk_padding(dialect, end - chunk.body),
                                .echo_bytes =
                                    may_echo ? (size_t)(start - container->file.start) : 0};
    extent_begin(&container->audio.extent, input, claim);
    return foreign_keep(container, input, chunk.start, start, failure);
}

// Judges a chunk whose end is missing. With the audio safe, a file that was merely cut there loses
// only that chunk.
static bool accept_cut_chunk(const struct container *container, struct input *input,
                             const struct chunk *chunk, struct failure *failure) {
    if (chunk->body + chunk->size > container->file.end)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the file is cut short or damaged: its '%s' chunk claims %" PRIu64
                    " bytes, more than the file has",
                    chunk->name, chunk->size);
    if (chunk->role != CHUNK_FILLER)
        report_left_behind(&input->report, "an incomplete '%s' chunk", chunk->name);
    return true;
}

// Handles any chunk but the audio, and moves `*offset` past it.
static bool pass_chunk(struct container *container, struct input *input, const struct chunk *chunk,
                       uint64_t *offset, struct failure *failure) {
    struct source *source = &input->source;
    const uint64_t end = chunk->body + chunk->size;
    if (++container->chunk_count >= MAX_CHUNKS) // the audio's chunk makes one more
        return refuse_too_many_parts(failure);
    if (end <= source->size) {
        input->report.misses_nothing = container->keeps_foreign;
        const bool ok = visit(container, input, chunk, failure);
        input->report.misses_nothing = false;
        if (!ok)
            return false;
    }
    if (!source_reaches(source, end)) {
        *offset = source->size;
        return accept_cut_chunk(container, input, chunk, failure);
    }
    const struct dialect *dialect = container->file.dialect;
    const size_t padding = chunk_padding(dialect, chunk->size);
    *offset = trailer_after_chunk(input, &container->file, end, padding);
    if (!container->audio_chunk.role && padding && *offset == end && dialect->kind != CAF)
        report_add_warning(&input->report, "the '%s' chunk lacks its padding", chunk->name);
    return foreign_keep(container, input, chunk->start, *offset, failure);
}

// A list of the type "wavl" holds pieces of audio and of silence.
static bool is_wave_list(struct input *input, const struct chunk *chunk) {
    return chunk->role == CHUNK_LIST && source_matches(&input->source, chunk->body, "wavl", 4);
}

static bool walk_to_audio(struct container *container, struct input *input,
                          struct failure *failure) {
    const struct chunk_file *file = &container->file;
    uint64_t offset = file->first_chunk;
    struct chunk chunk;
    while (chunk_at(file, offset, &chunk)) {
        if (chunk.role == CHUNK_AUDIO)
            return begin_audio(container, input, chunk, failure);
        if (is_wave_list(input, &chunk))
            return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                        "audio in the pieces of a 'wavl' list cannot be read");
        if (!pass_chunk(container, input, &chunk, &offset, failure))
            return false;
    }
    if (offset == file->end)
        return fail(failure, FLACUDA_ERROR_INPUT, "there is no chunk of audio");
    return source_reaches(&input->source,
                          GREATER(file->end, offset + chunk_header_bytes(file->dialect)))
               ? fail(failure, FLACUDA_ERROR_INPUT, "the file is damaged before its audio")
               : refuse_early_end(failure);
}

// The extent must be final.
static bool walk_after_audio(struct container *container, struct input *input,
                             struct failure *failure) {
    struct trailer trailer = extent_trailer(&container->audio.extent);
    if (container->foreign_end == container->audio.extent.claim.start)
        container->foreign_end = trailer.offset;
    struct chunk chunk;
    while (trailer_find_chunk(&trailer, input, &chunk, failure)) {
        if (!chunk.body)
            return true;
        const bool is_empty = chunk.size <= audio_prefix_bytes(container->file.dialect);
        if ((chunk.role == CHUNK_AUDIO && !is_empty) || is_wave_list(input, &chunk))
            return trailer_refuse_audio(input, chunk.start, "a second chunk", failure);
        if (!pass_chunk(container, input, &chunk, &trailer.offset, failure))
            return false;
        container->repeats_chunk |= chunk.role == CHUNK_AUDIO;
        trailer.adjoins_audio = chunk.role == CHUNK_AUDIO; // its size may be unfinished
    }
    return false;
}

static bool read_container(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                           size_t *got, struct failure *failure) {
    struct container *container = input->state;
    return uncompressed_read(&container->audio, input, position, samples, pcm, got, failure);
}

static bool finish_container(struct input *input, struct failure *failure) {
    struct container *container = input->state;
    bool at_end;
    // Even a part of the audio needs its speakers, so the reads may not stop short of them.
    if ((layout_chunk_may_follow(container, input) &&
         !uncompressed_skip_rest(&container->audio, input, failure)) ||
        !uncompressed_finish(&container->audio, input, &at_end, failure))
        return false;
    return !at_end || (walk_after_audio(container, input, failure) &&
                       sample_count_check_aiff(container, input, failure) &&
                       layout_chunk_check_late(container, input, failure));
}

// This replaces the container as the input's reader.
static bool open_alac(struct container *container, struct input *input, struct failure *failure) {
    const struct description description = container->description;
    if (!libsndfile_decoder_open(input, container->file.start, input->source.size,
                                 description.layout.bits, failure))
        return false;
    input->report.facts.metadata_left_behind = true; // damage inside ALAC goes unseen
    return sample_count_check(input, input->report.facts.samples, description.stated_samples,
                              failure);
}

static bool settle_format(struct container *container, struct input *input,
                          struct failure *failure) {
    const struct description *description = &container->description;
    if (!container->format_chunk.role)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    input->source.seekable
                        ? "the header is damaged: it has no format chunk"
                        : "no format chunk comes before the audio, as it must in a pipe");
    if (description->is_alac)
        return report_format(&input->report,
                             (struct audio_format){description->sample_rate, description->channels,
                                                   description->layout.bits},
                             failure);
    if (dialect_is_aiff(container->file.dialect))
        sample_count_leave_padding(container, input);
    return uncompressed_begin(&container->audio, input, description, failure) &&
           (!input->source.seekable || sample_count_check_aiff(container, input, failure));
}

bool container_open(struct input *input, const struct chunk_file *file, struct failure *failure) {
    static const struct reader reader = {read_container, finish_container, NULL};
    if (input->options.foreign_metadata == FOREIGN_KEEP && !input->source.seekable)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "foreign metadata cannot be kept from a pipe");
    struct container *container = input_attach(input, &reader, sizeof *container, failure);
    if (!container)
        return false;
    container->file = *file;
    container->audio.max_samples = UINT64_MAX;
    container->keeps_foreign = input->options.foreign_metadata != FOREIGN_DROP &&
                               input->source.seekable && file->dialect->kind != CAF;
    struct extent *extent = &container->audio.extent;
    if (!foreign_keep(container, input, file->start, file->first_chunk, failure) ||
        !walk_to_audio(container, input, failure))
        return false;
    if (input->source.seekable && (!extent_advance(extent, input, extent->start, 0, failure) ||
                                   !walk_after_audio(container, input, failure)))
        return false;
    if (!settle_format(container, input, failure) || !layout_chunk_apply(container, input, failure))
        return false;
    if (container->keeps_foreign)
        foreign_check(container, input);
    return !container->description.is_alac || open_alac(container, input, failure);
}
