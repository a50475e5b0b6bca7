// Walks the chunks of a WAV or an AIFF. In a pipe, the walk pauses at the audio and goes on once
// that has been read.
#include "input/container.h"

#include <inttypes.h>
#include <string.h>

#include "base/portable.h"
#include "format/bytes.h"

static struct view view_body(struct input *input, const struct chunk *chunk, size_t limit) {
    return source_view(&input->source, chunk->body, (size_t)LESSER(chunk->size, limit));
}

static bool read_format(struct container *container, struct input *input, const struct chunk *chunk,
                        struct failure *failure) {
    if (container->format_chunk.role) {
        container->repeats_format = true;
        report_left_behind(&input->report, "a second format chunk");
        return true;
    }
    container->format_chunk = *chunk;
    const struct dialect *dialect = container->file.dialect;
    const struct view body = view_body(input, chunk, DESCRIPTION_BYTES);
    return dialect_is_aiff(dialect)
               ? describe_aiff(&container->description, dialect, body, &input->report, failure)
               : describe_wave(&container->description, dialect, body, &input->report, failure);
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
    if (is_info || chunk->role == CHUNK_ID3 || chunk->role == CHUNK_TEXT)
        return read_tags(container, input, chunk, failure);
    if (chunk->role == CHUNK_LONG_SIZES) {
        read_long_sizes(container, view_body(input, chunk, 16));
    } else if (chunk->role == CHUNK_SPEAKERS && !input->tags.too_late) {
        container->has_odd_speakers = !describe_speakers(
            &container->description, view_body(input, chunk, MAX_SPEAKERS_BYTES));
    } else if (chunk->role == CHUNK_AUDIO ||
               strncmp(chunk->name, container->file.dialect->magic, 4) == 0) {
        input->report.facts.audio_left_behind = true;
        report_add_warning(&input->report,
                           "more audio follows in a second '%s' chunk, and is left out",
                           chunk->name);
    } else {
        leave_behind(input, chunk);
    }
    return true;
}

static bool begin_audio(struct container *container, struct input *input, struct chunk chunk,
                        struct failure *failure) {
    const struct dialect *dialect = container->file.dialect;
    container->audio_chunk = chunk;
    uint64_t start = chunk.body;
    if (dialect->kind == RF64 && chunk.size == UINT32_MAX)
        chunk.size = container->long_audio_size;
    if (dialect_is_aiff(dialect)) {
        const struct view view = source_view(&input->source, chunk.body, 8);
        if (view.count < 8)
            return refuse_early_end(failure);
        start += 8 + load_be(view.bytes, 4);
        container->audio_block_bytes = (uint32_t)load_be(view.bytes + 4, 4);
    }
    extent_begin(&container->audio.extent, input, &container->file, &chunk, start);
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

// Deals with whatever follows the last chunk.
static bool read_remainder(const struct container *container, struct input *input, uint64_t offset,
                           struct failure *failure) {
    if (!container->audio_chunk.role)
        return source_reaches(&input->source, GREATER(container->file.end, offset + 8))
                   ? fail(failure, FLACUDA_ERROR_INPUT, "the file is damaged before its audio")
                   : refuse_early_end(failure);
    if (!loose_tags_read(&input->tags, &input->source, &offset, failure))
        return false;
    const struct view rest = source_view(&input->source, offset, LOOKAHEAD_BYTES);
    const bool is_zero = rest.count < LOOKAHEAD_BYTES && view_is_zero(rest);
    const bool adjoins_audio = offset <= container->audio.extent.end + 1;
    if (!rest.count ||
        (is_zero && (!adjoins_audio || offset + rest.count <= container->file.end + 1)))
        return true;
    if (adjoins_audio && rest.count >= MIN_UNCOUNTED_BYTES && !view_is_zero(rest))
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the bytes from offset %" PRIu64
                    " on may be audio that the header does not count, or damaged metadata; "
                    "--ignore-chunk-sizes takes them as audio",
                    offset);
    input->report.facts.audio_left_behind = true;
    report_add_warning(&input->report,
                       "the bytes from offset %" PRIu64 " on belong to no chunk and are left out; "
                       "--ignore-chunk-sizes would take them as audio",
                       offset);
    return true;
}

// Handles any chunk but the audio, and moves `*offset` past it.
static bool pass_chunk(struct container *container, struct input *input, const struct chunk *chunk,
                       uint64_t *offset, struct failure *failure) {
    struct source *source = &input->source;
    const uint64_t end = chunk->body + chunk->size;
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
    *offset = chunk_successor(&container->file, chunk);
    if (!container->audio_chunk.role && *offset == end &&
        chunk_padding(container->file.dialect, chunk->size))
        report_add_warning(&input->report, "the '%s' chunk lacks its padding", chunk->name);
    return foreign_keep(container, input, chunk->start, *offset, failure);
}

static bool walk(struct container *container, struct input *input, uint64_t offset,
                 struct failure *failure) {
    struct extent *extent = &container->audio.extent;
    struct chunk chunk;
    while (!loose_tag_is_at(&input->source, offset) && chunk_at(&container->file, offset, &chunk)) {
        if (++container->chunk_count > MAX_CHUNKS)
            return fail(failure, FLACUDA_ERROR_INPUT, "there are more than %d chunks", MAX_CHUNKS);
        if (chunk.role != CHUNK_AUDIO || container->audio_chunk.role) {
            if (!pass_chunk(container, input, &chunk, &offset, failure))
                return false;
            continue;
        }
        if (!begin_audio(container, input, chunk, failure))
            return false;
        if (!input->source.seekable)
            return true;
        if (!extent_advance(extent, input, extent->start, 0, failure))
            return false;
        offset = container->foreign_end = extent_successor(extent);
    }
    return read_remainder(container, input, offset, failure);
}

// An AIFF states its length twice. The count of samples leaves out any padding; but if the two
// differ by more than that, the samples that are there all count.
static void reconcile_aiff_length(struct container *container, struct input *input) {
    const struct description *description = &container->description;
    const struct extent *extent = &container->audio.extent;
    const uint64_t stated =
        description->stated_samples * description->channels * description->layout.width;
    const uint64_t held = extent->end - extent->start;
    if (!extent->was_claimed && extent->state != EXTENT_CLAIMED)
        return;
    const uint64_t block = LESSER(GREATER(container->audio_block_bytes, 2), MAX_SLACK_BYTES);
    if (stated <= held && held - stated < block)
        container->audio.max_samples = description->stated_samples;
    else
        report_add_warning(&input->report,
                           "the header counts %" PRIu64 " bytes of audio in one place and %" PRIu64
                           " in another; all that is there is encoded",
                           stated, held);
}

static bool store_speakers(const struct container *container, struct input *input,
                           struct failure *failure) {
    const struct description *description = &container->description;
    struct block_list *blocks = &input->report.facts.blocks;
    if (input->options.no_channel_map)
        return true;
    if (container->has_odd_speakers && !container->keeps_foreign)
        report_left_behind(&input->report, "the speaker layout");
    if (!description->has_mask)
        return true;
    // A mask of 0 says that the channels are separate tracks. On mono and stereo it is only a
    // writer's omission.
    if (!description->channel_mask && description->channels > 2)
        return block_list_add_channel_mask(blocks, 0, failure);
    return block_list_add_unusual_mask(blocks, description->channels, description->channel_mask,
                                       failure);
}

static bool read_container(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                           size_t *got, struct failure *failure) {
    struct container *container = input->state;
    return stored_read(&container->audio, input, position, samples, pcm, got, failure);
}

static bool finish_container(struct input *input, struct failure *failure) {
    struct container *container = input->state;
    bool at_end;
    return stored_finish(&container->audio, input, &at_end, failure) &&
           (!at_end || walk(container, input, extent_successor(&container->audio.extent), failure));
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
    container->keeps_foreign =
        input->options.foreign_metadata != FOREIGN_DROP && input->source.seekable;
    if (!foreign_keep(container, input, file->start, file->first_chunk, failure) ||
        !walk(container, input, file->first_chunk, failure))
        return false;
    if (!container->format_chunk.role)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    input->source.seekable
                        ? "the header is damaged: it has no format chunk"
                        : "no format chunk comes before the audio, as it must in a pipe");
    if (dialect_is_aiff(file->dialect))
        reconcile_aiff_length(container, input);
    if (!stored_open(&container->audio, input, &container->description, failure))
        return false;
    if (container->keeps_foreign)
        foreign_check(container, input);
    return store_speakers(container, input, failure);
}
