// Reads Apple's CAF. libsndfile decodes the ALAC that it may hold.
#include <string.h>

#include "base/bytes.h"
#include "base/portable.h"
#include "container/caf_info.h"
#include "container/chunk_walk.h"
#include "container/libsndfile_decoder.h"
#include "container/refusals.h"
#include "container/set_facts.h"
#include "container/speaker_chunk.h"

static const struct known_chunk known_chunks[] = {
    {"desc", CHUNK_FORMAT},   {"data", CHUNK_AUDIO},    {"id3 ", CHUNK_ID3},
    {"ID3 ", CHUNK_ID3},      {"free", CHUNK_FILLER},   {"peak", CHUNK_FILLER},
    {"ovvw", CHUNK_FILLER},   {"kuki", CHUNK_FILLER},   {"pakt", CHUNK_METADATA},
    {"chan", CHUNK_METADATA}, {"info", CHUNK_METADATA}, {"mark", CHUNK_METADATA},
    {"regn", CHUNK_METADATA}, {"strg", CHUNK_METADATA}, {"uuid", CHUNK_METADATA},
    {NULL, CHUNK_UNKNOWN},
};

// CAF has no outer chunk. Nor has it padding, but libsndfile adds a byte after audio of odd size.
static const struct dialect dialect = {.name_bytes = 4,
                                       .size_bytes = 8,
                                       .alignment = 2,
                                       .big_endian = true,
                                       .padding_is_optional = true,
                                       .known_chunks = known_chunks};

enum {
    FILE_HEADER_BYTES = 8,
    AUDIO_PREFIX_BYTES = 4, // a count of edits
    ALAC_BITS = 16,
};

struct caf {
    struct chunk_walk walk;
    struct speaker_chunk speakers;
    enum caf_writer writer;
    bool is_alac;
    uint64_t stated_samples; // in the table of ALAC's packets
};

static bool read_pcm_format(struct stored_format *stored, uint32_t flags, uint32_t packet_bytes,
                            uint32_t bits, struct failure *failure) {
    enum { IS_FLOAT = 1, IS_LITTLE_ENDIAN = 2 };
    if (flags & IS_FLOAT)
        return refuse_float(failure);
    const uint32_t channels = GREATER(stored->channels, 1), width = packet_bytes / channels;
    if (packet_bytes % channels || width > 8 || bits > 8 * width)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the header is damaged: it gives %u channels of %u bits in %u bytes", channels,
                    bits, packet_bytes);
    stored->layout = (struct value_layout){
        .width = width, .bits = bits, .big_endian = !(flags & IS_LITTLE_ENDIAN)};
    return true;
}

static bool accept_alac(struct input *input, uint32_t flags, uint32_t channels,
                        struct failure *failure) {
    enum { FROM_16_BITS = 1 };
    // libsndfile garbles the uncompressed packets of deeper ALAC, and leaves more than two channels
    // in ALAC's order.
    if (flags != FROM_16_BITS || channels > 2)
        return refuse_container(failure, "ALAC that is not marked as 16-bit mono or stereo");
    return input->source.seekable ||
           fail(failure, FLACUDA_ERROR_UNSUPPORTED, "ALAC cannot be read from a pipe");
}

static bool read_format(struct input *input, struct view body, struct stored_format *stored,
                        struct failure *failure) {
    struct caf *caf = input->state;
    if (body.count < 32)
        return refuse_short_format(failure);
    const uint64_t rate_bits = load_be(body.bytes, 8);
    double rate;
    memcpy(&rate, &rate_bits, sizeof rate);
    stored->sample_rate = facts_round_rate(input, rate);
    stored->channels = (uint32_t)load_be(body.bytes + 24, 4);
    const uint32_t flags = (uint32_t)load_be(body.bytes + 12, 4);
    char codec[5];
    printable_name(codec, body.bytes + 8);
    if (strcmp(codec, "lpcm") == 0)
        return read_pcm_format(stored, flags, (uint32_t)load_be(body.bytes + 16, 4),
                               (uint32_t)load_be(body.bytes + 28, 4), failure);
    if (strcmp(codec, "ulaw") == 0 || strcmp(codec, "alaw") == 0) {
        stored->layout = layout_companded(codec[0] == 'a' ? PCM_A_LAW : PCM_MU_LAW);
        return true;
    }
    caf->is_alac = strcmp(codec, "alac") == 0;
    return caf->is_alac ? accept_alac(input, flags, stored->channels, failure)
                        : refuse_apple_codec(codec, failure);
}

static struct claim locate_audio(struct input *input, const struct chunk *chunk,
                                 struct view prefix) {
    const struct caf *caf = input->state;
    struct claim claim = claim_chunk(&caf->walk.file, chunk, chunk->body + prefix.count);
    claim.echo_bytes = (size_t)(claim.start - caf->walk.file.start);
    return claim;
}

static bool read_metadata(struct input *input, const struct chunk *chunk, struct failure *failure) {
    struct caf *caf = input->state;
    if (chunk_is(chunk, "chan"))
        return speaker_chunk_read(&caf->speakers, input, chunk, failure);
    struct view body;
    if (chunk_is(chunk, "info"))
        return chunk_view_tags(input, chunk, &body, failure) &&
               caf_info_read(&input->tags, body, &caf->writer, failure);
    // The table of packets opens with the number of packets, and then that of samples.
    body = chunk_view(&input->source, chunk, 16);
    if (!chunk_is(chunk, "pakt") || body.count < 16)
        return chunk_leave_behind(input, chunk->name);
    caf->stated_samples = load_be(body.bytes + 8, 8);
    return true;
}

static bool finish_caf(struct input *input, struct failure *failure) {
    struct caf *caf = input->state;
    struct chunk_walk *walk = &caf->walk;
    if (walk->stored.channels > 1 &&
        !speaker_chunk_await(&caf->speakers, &walk->audio, input, failure))
        return false;
    bool at_end;
    return chunk_walk_finish(walk, input, &at_end, failure) &&
           (!at_end || speaker_chunk_check_late(&caf->speakers, input, failure));
}

// libsndfile's decoder takes over as the input's sample reader, which frees `caf`.
static bool open_alac(const struct caf *caf, struct input *input, struct failure *failure) {
    const struct stored_format *stored = &caf->walk.stored;
    const struct audio_format format = {stored->sample_rate, stored->channels, ALAC_BITS};
    const uint64_t stated_samples = caf->stated_samples;
    if (!facts_set_format(input, format, failure) ||
        !speaker_chunk_apply(&caf->speakers, input, failure) ||
        !libsndfile_decoder_open(input, caf->walk.file.start, input->source.size, ALAC_BITS,
                                 failure))
        return false;
    input->facts.metadata_left_behind = true; // damage inside ALAC goes unseen, so keep the input
    return facts_check_count(input, input->facts.samples, stated_samples, failure);
}

static const struct chunk_handlers handlers = {
    .state_bytes = sizeof(struct caf),
    .read_format = read_format,
    .audio_prefix_bytes = AUDIO_PREFIX_BYTES,
    .locate_audio = locate_audio,
    .read_metadata = read_metadata,
    .finish = finish_caf,
};

static bool caf_begins_at(struct source *source, uint64_t start) {
    return source_matches(source, start, "caff\0\1", 6);
}

static bool open_caf(struct input *input, uint64_t start, struct failure *failure) {
    const struct chunk_file file = {&input->source, &dialect, start, start + FILE_HEADER_BYTES, 0};
    struct caf *caf = chunk_walk_open(input, &file, &handlers, failure);
    if (!caf)
        return false;
    struct chunk_walk *walk = &caf->walk;
    caf->speakers.is_not_from_ffmpeg = caf->writer == WRITER_OTHER;
    if (caf->is_alac)
        return open_alac(caf, input, failure);
    return uncompressed_begin(&walk->audio, input, &walk->stored, failure) &&
           speaker_chunk_apply(&caf->speakers, input, failure);
}

const struct container_reader caf_reader = {.begins_at = caf_begins_at, .open = open_caf};
