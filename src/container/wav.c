// Reads WAV, and its relatives RIFX, RF64, BW64 and Wave64.
#include "base/portable.h"
#include "container/foreign_check.h"
#include "container/refusals.h"
#include "container/set_facts.h"
#include "container/wav_format.h"
#include "container/wav_info.h"
#include "container/wav_long_sizes.h"

enum { LIST_TYPE_BYTES = 4 };

struct wav {
    struct chunk_walk walk;
    struct wav_mask mask;
    struct long_sizes long_sizes;
};

static enum wav_variant variant_of(const struct wav *wav) {
    return (enum wav_variant)(wav->walk.file.dialect - wav_dialects);
}

static bool has_long_sizes(const struct wav *wav) {
    return wav_has_long_sizes(wav->walk.file.dialect);
}

static bool read_format(struct input *input, struct view body, struct stored_format *stored,
                        struct failure *failure) {
    struct wav *wav = input->state;
    return wav_format_read(input, wav->walk.file.dialect, body, stored, &wav->mask, failure);
}

static struct claim locate_audio(struct input *input, const struct chunk *chunk,
                                 struct view prefix) {
    (void)prefix;
    const struct wav *wav = input->state;
    struct chunk audio = *chunk;
    if (has_long_sizes(wav) && audio.size == UINT32_MAX)
        audio.size = wav->long_sizes.audio;
    struct claim claim = claim_chunk(&wav->walk.file, &audio, audio.body);
    claim.may_wrap = variant_of(wav) == RIFF || variant_of(wav) == RIFX;
    if (variant_of(wav) == WAVE64)
        claim.echo_bytes = (size_t)(claim.start - wav->walk.file.start);
    return claim;
}

static void read_long_sizes(struct wav *wav, struct view body) {
    struct chunk_file *file = &wav->walk.file;
    if (long_sizes_load(&wav->long_sizes, file->dialect, body))
        file->end = size_is_placeholder(wav->long_sizes.outer)
                        ? 0
                        : file->start + 8 + wav->long_sizes.outer;
}

static bool is_list_of(struct input *input, const struct chunk *chunk, const char *type) {
    return chunk->role == CHUNK_LIST &&
           source_matches(&input->source, chunk->body, type, LIST_TYPE_BYTES);
}

static bool read_list(struct wav *wav, struct input *input, const struct chunk *chunk,
                      struct failure *failure) {
    const struct view type = chunk_view(&input->source, chunk, LIST_TYPE_BYTES);
    if (type.count == chunk->size) // the list has no entries
        return true;
    char name[5];
    printable_name(name, type.count == LIST_TYPE_BYTES ? (const void *)type.bytes : chunk->name);
    if (!is_list_of(input, chunk, "INFO"))
        return chunk_leave_behind(input, name);
    struct view body;
    return chunk_view_tags(input, chunk, &body, failure) &&
           wav_info_read(&input->tags, wav->walk.file.dialect, body, failure);
}

static bool read_metadata(struct input *input, const struct chunk *chunk, struct failure *failure) {
    if (chunk->role == CHUNK_LIST)
        return read_list(input->state, input, chunk, failure);
    if (!chunk_is(chunk, "ds64"))
        return chunk_leave_behind(input, chunk->name);
    read_long_sizes(input->state, chunk_view(&input->source, chunk, LONG_SIZES_BYTES));
    return true;
}

// A list of the type "wavl" holds stretches of audio and of silence.
static const char *describe_other_audio(struct input *input, const struct chunk *chunk) {
    return is_list_of(input, chunk, "wavl") ? "audio in the pieces of a 'wavl' list" : NULL;
}

// Whether `flac -d` would write an extensible format chunk. For a WAV it does as the original did.
// It may upgrade an RF64's plain one, and for Wave64 it goes by the audio alone.
static bool flac_writes_extensible(const struct wav *wav, struct audio_format format,
                                   uint32_t mask) {
    const bool is_simple = format.channels <= 2 && (format.bits == 8 || format.bits == 16);
    if (variant_of(wav) == RIFF)
        return wav->mask.is_stated;
    if (has_long_sizes(wav))
        return wav->mask.is_stated || !is_simple;
    return !is_simple || (mask && mask != implied_channel_mask(format.channels));
}

static bool flac_writes_same_format(const struct wav *wav, struct input *input) {
    const struct audio_format format = input->facts.format;
    const uint32_t mask = wav->mask.bits ? input->speakers.mask : 0;
    return wav_format_matches(&input->source, &wav->walk.format_chunk, format,
                              (struct wav_mask){flac_writes_extensible(wav, format, mask), mask});
}

static bool flac_writes_same_long_sizes(const struct wav *wav, struct input *input) {
    enum { BODY_START = 20 };
    uint8_t header[BODY_START + LONG_SIZES_BYTES] = "RF64\xFF\xFF\xFF\xFFWAVEds64\x1C\0\0\0";
    const uint64_t samples = input->facts.samples;
    const struct long_sizes sizes = {input->source.size - 8,
                                     samples * wav->walk.audio.extent.sample_bytes};
    long_sizes_store(header + BODY_START, sizes, samples);
    return wav->walk.audio_chunk.size == UINT32_MAX &&
           source_matches(&input->source, 0, header, sizeof header);
}

static bool complete_foreign_metadata(const struct wav *wav, struct input *input,
                                      struct failure *failure) {
    const char *obstacle =
        variant_of(wav) == RIFX
            ? "it does not write RIFX"
            : foreign_find_obstacle(&wav->walk, input, flac_writes_same_format(wav, input),
                                    !has_long_sizes(wav) ||
                                        flac_writes_same_long_sizes(wav, input));
    if (!obstacle && wav->mask.is_stated && !wav->mask.bits)
        reader_warn(input, "to restore this file byte for byte with flac -d, give it the option "
                           "--channel-map=none as well");
    return foreign_complete(&wav->walk, input, obstacle, failure);
}

static const struct chunk_handlers handlers = {
    .state_bytes = sizeof(struct wav),
    .read_format = read_format,
    .locate_audio = locate_audio,
    .read_metadata = read_metadata,
    .describe_other_audio = describe_other_audio,
};

static bool wav_begins_at(struct source *source, uint64_t start) {
    struct chunk_file file;
    return chunk_file_open(&file, source, start, wav_dialects, WAV_VARIANTS);
}

static bool open_wav(struct input *input, uint64_t start, struct failure *failure) {
    struct chunk_file file;
    if (!chunk_file_open(&file, &input->source, start, wav_dialects, WAV_VARIANTS))
        return refuse_early_end(failure);
    struct wav *wav = chunk_walk_open(input, &file, &handlers, failure);
    if (!wav)
        return false;
    struct chunk_walk *walk = &wav->walk;
    if (!uncompressed_begin(&walk->audio, input, &walk->stored, failure))
        return false;
    const bool has_mask = wav->mask.is_stated && !input->options.no_channel_map;
    const struct speakers speakers = has_mask ? facts_check_mask(input, wav->mask.bits)
                                              : speakers_implied(walk->stored.channels);
    if (!facts_set_speakers(input, speakers, has_mask, failure))
        return false;
    return !walk->foreign.id || complete_foreign_metadata(wav, input, failure);
}

const struct container_reader wav_reader = {
    .begins_at = wav_begins_at, .open = open_wav, .keeps_foreign_metadata = true};
