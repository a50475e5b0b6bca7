// The other lossless containers, such as CAF, AU and NIST SPHERE, through libsndfile.
#include "base/portable.h"
#include "input/layout.h"
#include "input/libsndfile.h"
#include "input/other_checks.h"
#include "input/reader.h"

struct other {
    struct sound_bytes bytes;
    SNDFILE *file;
    uint64_t next; // the sample that libsndfile gives next
};

// The depth of a lossless coding, or 0.
static uint32_t depth_of(int coding) {
    switch (coding) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_DPCM_8:
        return 8;
    case SF_FORMAT_PCM_16:
    case SF_FORMAT_DPCM_16:
    case SF_FORMAT_ALAC_16:
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW:
        return 16;
    case SF_FORMAT_ALAC_20:
        return 20;
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_ALAC_24:
        return 24;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_ALAC_32:
        return 32;
    default:
        return 0;
    }
}

static bool refuse_coding(int coding, struct failure *failure) {
    if (coding == SF_FORMAT_FLOAT || coding == SF_FORMAT_DOUBLE)
        return refuse_float(failure);
    SF_FORMAT_INFO about = {.format = coding};
    sf_command(NULL, SFC_GET_FORMAT_INFO, &about, sizeof about);
    return refuse_lossy(failure, about.name ? about.name : "compressed");
}

static uint32_t speaker_bit(int speaker) {
    // In the order of a channel mask's bits; libsndfile has two names for each of the first three.
    static const int speakers[][2] = {
        {SF_CHANNEL_MAP_FRONT_LEFT, SF_CHANNEL_MAP_LEFT},
        {SF_CHANNEL_MAP_FRONT_RIGHT, SF_CHANNEL_MAP_RIGHT},
        {SF_CHANNEL_MAP_FRONT_CENTER, SF_CHANNEL_MAP_CENTER},
        {SF_CHANNEL_MAP_LFE},
        {SF_CHANNEL_MAP_REAR_LEFT},
        {SF_CHANNEL_MAP_REAR_RIGHT},
        {SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER},
        {SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER},
        {SF_CHANNEL_MAP_REAR_CENTER},
        {SF_CHANNEL_MAP_SIDE_LEFT},
        {SF_CHANNEL_MAP_SIDE_RIGHT},
    };
    for (size_t i = 0; speaker != SF_CHANNEL_MAP_INVALID && i < COUNT_OF(speakers); i++)
        if (speaker == speakers[i][0] || speaker == speakers[i][1])
            return 1U << i;
    return 0;
}

static bool store_speakers(SNDFILE *file, struct input *input, struct failure *failure) {
    const uint32_t channels = input->report.facts.format.channels;
    int map[FLAC_MAX_CHANNELS];
    if (input->options.no_channel_map || channels <= 2 ||
        !sf_command(file, SFC_GET_CHANNEL_MAP_INFO, map, (int)(channels * sizeof *map)))
        return true;
    uint32_t mask = 0;
    for (size_t i = 0; i < channels; i++) {
        // A mask can describe only channels that come in the order of its bits.
        if (speaker_bit(map[i]) <= mask) {
            report_left_behind(&input->report, "the speaker layout");
            return true;
        }
        mask |= speaker_bit(map[i]);
    }
    return block_list_add_unusual_mask(&input->report.facts.blocks, channels, mask, failure);
}

static bool read_other(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                       size_t *got, struct failure *failure) {
    struct other *other = input->state;
    const struct audio_format format = input->report.facts.format;
    const struct stored_layout words = {.width = sizeof(int),
                                        .bits = format.bits,
                                        .big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__};
    int values[8192];
    // Not every coding can seek, so a gap is read like the rest.
    while (*got < samples) {
        const bool in_gap = other->next < position;
        const size_t count = (size_t)LESSER(in_gap ? position - other->next : samples - *got,
                                            COUNT_OF(values) / format.channels);
        const sf_count_t given = sf_readf_int(other->file, values, (sf_count_t)count);
        if (!sound_check_reads(&other->bytes, failure))
            return false;
        if (given != (sf_count_t)count)
            return fail(failure, FLACUDA_ERROR_INPUT, "the audio is cut short or damaged");
        other->next += count;
        if (in_gap)
            continue;
        if (!layout_convert(&words, (const uint8_t *)values, count * format.channels,
                            pcm + *got * SAMPLE_BYTES(format)))
            return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                        "the samples use more than the %u bits that the header states",
                        format.bits);
        *got += count;
    }
    return true;
}

static void release_other(void *state) {
    struct other *other = state;
    if (other->file)
        sf_close(other->file);
}

bool other_open(struct input *input, uint64_t start, struct failure *failure) {
    static const struct reader reader = {read_other, NULL, release_other};
    if (!input->source.seekable)
        return fail(
            failure, FLACUDA_ERROR_INPUT,
            "this is not WAV, RF64, Wave64, AIFF or FLAC, which are all that a pipe may carry");
    struct other *other = input_attach(input, &reader, sizeof *other, failure);
    if (!other)
        return false;
    other->bytes = (struct sound_bytes){
        .source = &input->source, .start = start, .size = (sf_count_t)(input->source.size - start)};
    SF_INFO info;
    other->file = sound_open(&other->bytes, &info, failure);
    if (!other->file)
        return false;
    const int coding = info.format & SF_FORMAT_SUBMASK;
    const struct audio_format format = {(uint32_t)info.samplerate, (uint32_t)info.channels,
                                        depth_of(coding)};
    if (!format.bits)
        return refuse_coding(coding, failure);
    // libsndfile does not tell what it passed over, so the file can never be called fully read.
    input->report.facts.metadata_left_behind = true;
    return other_check(input, other->file, &other->bytes, &info, failure) &&
           report_format(&input->report, format, failure) &&
           report_length(&input->report, (uint64_t)info.frames, failure) &&
           store_speakers(other->file, input, failure) &&
           sound_offer_strings(other->file, &input->tags, failure);
}
