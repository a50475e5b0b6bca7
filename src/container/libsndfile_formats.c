#include "container/libsndfile_formats.h"

#include <string.h>

#include "base/bytes.h"
#include "base/portable.h"
#include "container/libsndfile.h"
#include "container/libsndfile_decoder.h"
#include "container/sphere.h"
#include "container/uncompressed.h"

enum { PAF_HEADER_BYTES = 2048, PAF_BLOCK_BYTES = 32 };

struct header {
    struct source *source;
    uint64_t start, audio; // where it begins and ends
    int container, coding; // libsndfile's numbers
    struct description description;
};

// An integer at `offset` from the start of the header; 0 past the end of the file.
static uint64_t field(const struct header *header, uint64_t offset, size_t bytes, bool big_endian) {
    const struct view view = source_view(header->source, header->start + offset, bytes);
    return view.count < bytes ? 0 : (big_endian ? load_be : load_le)(view.bytes, bytes);
}

// libsndfile knows these by their first byte or two, and so would take raw PCM for them: MPEG, and
// an MPC 2000 file, in which a name follows.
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
            header->description.layout = layouts[i].layout;
            header->description.layout.big_endian = big_endian;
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
    header->description.sample_rate = (uint32_t)info.samplerate;
    header->description.channels = (uint32_t)info.channels;
    const bool is_swapped = sf_command(file, SFC_RAW_DATA_NEEDS_ENDSWAP, NULL, 0);
    sf_seek(file, 0, SEEK_SET);
    header->audio =
        header->start + (is_paf_24(header) ? PAF_HEADER_BYTES : (uint64_t)bytes.position);
    const char *title = sf_get_string(file, SF_STR_TITLE); // only XI has one
    const bool ok = sound_check_reads(&bytes, failure) &&
                    (!title || tags_offer(&input->tags, FROM_CONTAINER, "TITLE", title,
                                          strlen(title), failure));
    sf_close(file);
    return ok &&
           find_layout(header, is_swapped != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__), failure);
}

// The audio is a MAT4 file's second matrix. The first has a name of any length, and the rate.
static uint64_t mat4_samples(const struct header *header) {
    enum { COLUMNS = 8, NAME_BYTES = 16, NAME = 20, RATE_BYTES = 8 };
    const bool big_endian = header->description.layout.big_endian;
    const uint64_t matrix = NAME + field(header, NAME_BYTES, 4, big_endian) + RATE_BYTES;
    return field(header, matrix + COLUMNS, 4, big_endian);
}

// SoX writes a PVF header twice to a pipe.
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
    const struct value_layout *layout = &header->description.layout;
    const uint64_t sample_bytes = (uint64_t)layout->width * header->description.channels;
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
    default: // one that has a reader here, and that this did not take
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
    extent_describe(&extent, &header->description);
    extent_begin(&extent, input, claim);
    if (!extent_advance(&extent, input, extent.start, 0, failure))
        return false;
    const size_t unit = is_paf_24(header) ? PAF_BLOCK_BYTES * extent.channels : extent.sample_bytes;
    if ((extent.end - extent.start) % unit)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the file is cut short in the middle of its audio");
    return trailer_read(extent_trailer(&extent), input, failure) &&
           libsndfile_decoder_open(input, header->start, extent.end,
                                   header->description.layout.bits, failure);
}

bool libsndfile_formats_open(struct input *input, uint64_t start, struct failure *failure) {
    struct header header = {.source = &input->source, .start = start};
    if (would_be_mistaken(&header))
        return refuse_unknown_kind(failure);
    struct claim claim;
    if (!sphere_check_coding(&input->source, start, failure) ||
        !read_header(&header, input, failure) || !find_claim(&header, &claim, failure))
        return false;
    // libsndfile does not tell what it passed over, so the file can never be called fully read.
    input->report.facts.metadata_left_behind = true;
    return header.container == SF_FORMAT_XI || is_paf_24(&header)
               ? open_decoder(input, &header, claim, failure)
               : uncompressed_open(input, &header.description, &claim, failure);
}
