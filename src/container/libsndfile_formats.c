// Reads the rarer containers, whose headers libsndfile parses: NIST SPHERE, AVR, IRCAM, MAT4, MAT5,
// MPC 2000, PAF, PVF, WVE and XI. In most of them libsndfile would take all that follows the header
// for audio, so the length that each states is read here.
#include <string.h>

#include "base/bytes.h"
#include "base/portable.h"
#include "container/libsndfile_decoder.h"
#include "container/libsndfile_io.h"
#include "container/refusals.h"
#include "container/sphere.h"
#include "container/uncompressed.h"
#include "tags/tag_text.h"

enum { PAF_HEADER_BYTES = 2048, PAF_BLOCK_BYTES = 32 };

struct header {
    struct source *source;
    uint64_t start, audio; // the offsets of the header, and of the audio after it
    int container, coding; // libsndfile's numbers
    struct stored_format stored;
};

// An integer at `offset` from the start of the header; 0 past the end of the file.
static uint64_t field(const struct header *header, uint64_t offset, size_t bytes, bool big_endian) {
    const struct view view = source_view(header->source, header->start + offset, bytes);
    return view.count < bytes ? 0 : (big_endian ? load_be : load_le)(view.bytes, bytes);
}

// libsndfile knows MPEG and MPC 2000 by their first byte or two, and so can take raw PCM for
// either. A true MPC 2000 file goes on with a name.
static bool would_be_mistaken(const struct header *header) {
    enum { MPC_NAME = 2, MPC_NAME_END = 18 };
    bool has_name = true;
    for (size_t at = MPC_NAME; at < MPC_NAME_END; at++)
        has_name &= !field(header, at, 1, true) || field(header, at, 1, true) >= ' ';
    return field(header, 0, 1, true) == 0xFF || (field(header, 0, 2, true) == 0x0104 && !has_name);
}

static bool find_layout(struct header *header, bool big_endian, struct failure *failure) {
    static const struct {
        int coding;
        struct value_layout layout;
    } layouts[] = {
        {SF_FORMAT_PCM_S8, {PCM_SIGNED, .width = 1, .bits = 8}},
        {SF_FORMAT_PCM_U8, {PCM_UNSIGNED, .width = 1, .bits = 8}},
        {SF_FORMAT_PCM_16, {PCM_SIGNED, .width = 2, .bits = 16}},
        {SF_FORMAT_PCM_24, {PCM_SIGNED, .width = 3, .bits = 24}},
        {SF_FORMAT_PCM_32, {PCM_SIGNED, .width = 4, .bits = 32}},
        {SF_FORMAT_ULAW, {PCM_MU_LAW, .width = 1, .bits = 16}},
        {SF_FORMAT_ALAW, {PCM_A_LAW, .width = 1, .bits = 16}},
        {SF_FORMAT_DPCM_8, {PCM_SIGNED, .width = 1, .bits = 8}},
        {SF_FORMAT_DPCM_16, {PCM_SIGNED, .width = 2, .bits = 16}},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (layouts[i].coding == header->coding) {
            header->stored.layout = layouts[i].layout;
            header->stored.layout.big_endian = big_endian;
            return true;
        }
    }
    return header->coding == SF_FORMAT_FLOAT || header->coding == SF_FORMAT_DOUBLE
               ? refuse_float(failure)
               : refuse_container(failure, "this coding");
}

static bool is_paf_24(const struct header *header) {
    return header->container == SF_FORMAT_PAF && header->coding == SF_FORMAT_PCM_24;
}

static bool read_header(struct header *header, struct input *input, struct failure *failure) {
    struct sound_bytes bytes = {.source = header->source,
                                .start = header->start,
                                .size = (sf_count_t)(header->source->size - header->start)};
    SF_INFO info;
    SNDFILE *file = sound_open(&bytes, &info, failure);
    if (!file)
        return false;
    header->container = info.format & SF_FORMAT_TYPEMASK;
    header->coding = info.format & SF_FORMAT_SUBMASK;
    header->stored.sample_rate = (uint32_t)info.samplerate;
    header->stored.channels = (uint32_t)info.channels;
    const bool is_swapped = sf_command(file, SFC_RAW_DATA_NEEDS_ENDSWAP, NULL, 0);
    sf_seek(file, 0, SEEK_SET);
    header->audio =
        header->start + (is_paf_24(header) ? PAF_HEADER_BYTES : (uint64_t)bytes.position);
    const char *title = sf_get_string(file, SF_STR_TITLE); // only XI has one
    const bool ok = sound_check_reads(&bytes, failure) &&
                    (!title || tag_text_offer_padded(
                                   &input->tags, "TITLE",
                                   (struct view){(const uint8_t *)title, strlen(title)}, failure));
    sf_close(file);
    return ok &&
           find_layout(header, is_swapped != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__), failure);
}

// The audio is a MAT4 file's second matrix. The first holds the rate, under a name of any length.
static uint64_t mat4_samples(const struct header *header) {
    enum { COLUMNS = 8, NAME_BYTES = 16, NAME = 20, RATE_BYTES = 8 };
    const bool big_endian = header->stored.layout.big_endian;
    const uint64_t matrix = NAME + field(header, NAME_BYTES, 4, big_endian) + RATE_BYTES;
    return field(header, matrix + COLUMNS, 4, big_endian);
}

// Where the audio of a PVF file starts. SoX writes the header twice when it writes to a pipe.
static uint64_t pvf_audio(const struct header *header) {
    uint8_t text[64];
    const size_t bytes = (size_t)LESSER(header->audio - header->start, sizeof text);
    const struct view view = source_view(header->source, header->start, bytes);
    memcpy(text, view.bytes, view.count);
    return header->audio +
           (source_matches(header->source, header->audio, text, view.count) ? bytes : 0);
}

static bool find_claim(const struct header *header, struct claim *claim, struct failure *failure) {
    enum { AVR_SAMPLES = 26, MPC_SAMPLES = 30, WVE_SAMPLES = 18, XI_BYTES = 298 };
    const struct value_layout *layout = &header->stored.layout;
    const uint64_t sample_bytes = (uint64_t)layout->width * header->stored.channels;
    const size_t header_bytes = (size_t)(header->audio - header->start);
    uint64_t bytes = NO_STATED_SIZE, samples;
    switch (header->container) {
    case SF_FORMAT_AVR:
        bytes = sample_bytes * field(header, AVR_SAMPLES, 4, true);
        break;
    case SF_FORMAT_MAT4:
        bytes = sample_bytes * mat4_samples(header);
        break;
    case SF_FORMAT_MAT5:
        bytes = field(header, header_bytes - 4, 4, layout->big_endian);
        break;
    case SF_FORMAT_MPC2K:
        bytes = sample_bytes * field(header, MPC_SAMPLES, 4, false);
        break;
    case SF_FORMAT_NIST:
        if (sphere_length(header->source, header->start, &samples))
            bytes = sample_bytes * LESSER(samples, FLAC_MAX_SAMPLES);
        break;
    case SF_FORMAT_WVE:
        bytes = field(header, WVE_SAMPLES, 4, true);
        break;
    case SF_FORMAT_XI:
        bytes = field(header, XI_BYTES, 4, false);
        break;
    case SF_FORMAT_IRCAM:
    case SF_FORMAT_PAF:
    case SF_FORMAT_PVF:
        break;
    default: // a container that has a reader of its own, which did not recognise this header
        return fail(failure, FLACUDA_ERROR_INPUT, "the header is damaged");
    }
    *claim =
        claim_bytes(header->container == SF_FORMAT_PVF ? pvf_audio(header) : header->audio, bytes);
    if (header->container == SF_FORMAT_MAT4 || header->container == SF_FORMAT_MAT5)
        claim->echo_bytes = header_bytes;
    if (header->container == SF_FORMAT_MAT5)
        claim->padding = (size_t)(-bytes % 8);
    return true;
}

static bool open_decoder(struct input *input, const struct header *header, struct claim claim,
                         struct failure *failure) {
    struct extent extent = {0};
    extent_set_format(&extent, &header->stored);
    extent_begin(&extent, input, claim);
    if (!extent_advance(&extent, input, extent.start, 0, failure))
        return false;
    const size_t unit = is_paf_24(header) ? PAF_BLOCK_BYTES * extent.channels : extent.sample_bytes;
    if ((extent.end - extent.start) % unit)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the file is cut short in the middle of its audio");
    return trailer_read(extent_trailer(&extent), input, failure) &&
           libsndfile_decoder_open(input, header->start, extent.end, header->stored.layout.bits,
                                   failure);
}

static bool open_with_libsndfile(struct input *input, uint64_t start, struct failure *failure) {
    struct header header = {.source = &input->source, .start = start};
    if (would_be_mistaken(&header))
        return refuse_unknown_kind(failure);
    struct claim claim;
    if (!sphere_check_coding(&input->source, start, failure) ||
        !read_header(&header, input, failure) || !find_claim(&header, &claim, failure))
        return false;
    // libsndfile does not tell what it skipped, so the file may hold metadata that was not read.
    input->facts.metadata_left_behind = true;
    return header.container == SF_FORMAT_XI || is_paf_24(&header)
               ? open_decoder(input, &header, claim, failure)
               : uncompressed_open(input, &header.stored, &claim, failure);
}

const struct container_reader libsndfile_reader = {.open = open_with_libsndfile,
                                                   .needs_file = true};
