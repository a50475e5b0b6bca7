// The other lossless containers, such as CAF, AU and NIST SPHERE, through libsndfile.
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "format/bytes.h"
#include "input/layout.h"
#include "input/libsndfile.h"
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

// The length in a NIST SPHERE header, which is text; or 0.
static long long sphere_length(struct source *source, uint64_t start) {
    static const char field[] = "\nsample_count -i ";
    char header[1024] = {0};
    const struct view view = source_view(source, start, sizeof header - 1);
    const char *found = strstr(memcpy(header, view.bytes, view.count), field);
    return found ? strtoll(found + strlen(field), NULL, 10) : 0;
}

static bool caf_is_cut_short(struct source *source, uint64_t start) {
    enum { FILE_HEADER_BYTES = 8, CHUNK_HEADER_BYTES = 12 };
    uint64_t at = start + FILE_HEADER_BYTES;
    for (size_t count = 0; count < MAX_CHUNKS; count++) {
        const struct view header = source_view(source, at, CHUNK_HEADER_BYTES);
        if (header.count < CHUNK_HEADER_BYTES)
            break;
        const uint64_t size = load_be(header.bytes + 4, 8);
        at += CHUNK_HEADER_BYTES;
        if (size > source->size - at)
            return size != UINT64_MAX; // which stands for the rest of the file
        if (memcmp(header.bytes, "data", 4) == 0)
            break;
        at += size;
    }
    return false;
}

// libsndfile reads what there is of a file that was cut short, and at most says so in its log. A
// CAF's tags go into the log as well, where they can crowd that out or pass for it.
static bool is_cut_short(const struct other *other, struct source *source, const SF_INFO *info) {
    const int container = info->format & SF_FORMAT_TYPEMASK;
    if (container == SF_FORMAT_CAF)
        return caf_is_cut_short(source, other->bytes.start);
    if (container == SF_FORMAT_NIST && sphere_length(source, other->bytes.start) > info->frames)
        return true;
    char log[4096];
    sf_command(other->file, SFC_GET_LOG_INFO, log, sizeof log);
    return strstr(log, "(should be") || strstr(log, "truncated");
}

static bool au_goes_on_past_its_audio(struct source *source, uint64_t start) {
    const struct view header = source_view(source, start, 12);
    if (header.count < 12)
        return false;
    uint64_t (*const load)(const uint8_t *, size_t) = header.bytes[0] == '.' ? load_be : load_le;
    const uint64_t size = load(header.bytes + 8, 4);
    return size != UINT32_MAX && start + load(header.bytes + 4, 4) + size < source->size;
}

static bool check_sizes(const struct other *other, struct input *input, const SF_INFO *info,
                        struct failure *failure) {
    if (is_cut_short(other, &input->source, info))
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the file is cut short, or its header is damaged");
    if ((info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_AU &&
        au_goes_on_past_its_audio(&input->source, other->bytes.start)) {
        input->report.facts.audio_left_behind = true;
        report_add_warning(&input->report, "unknown bytes after the audio are ignored");
    }
    return true;
}

static bool voc_has_more_blocks(struct source *source, uint64_t start) {
    enum { FILE_HEADER_BYTES = 26, BLOCK_HEADER_BYTES = 4, NEW_SOUND_BLOCK = 9 };
    enum { MAX_UNCOUNTED_BYTES = 9 }; // the closing byte, and 8 that SoX leaves out of the size
    uint64_t at = start + FILE_HEADER_BYTES;
    for (size_t count = 0; count < MAX_CHUNKS; count++) {
        const struct view header = source_view(source, at, BLOCK_HEADER_BYTES);
        if (header.count < BLOCK_HEADER_BYTES)
            break;
        at += BLOCK_HEADER_BYTES + load_le(header.bytes + 1, 3);
        // The size of a long block wraps.
        if (header.bytes[0] == NEW_SOUND_BLOCK)
            return (source->size - at) % (1 << 24) > MAX_UNCOUNTED_BYTES;
    }
    return false;
}

// libsndfile 1.2 opens each of these, and then gives wrong samples without an error.
static bool check_read_correctly(struct source *source, uint64_t start, const SF_INFO *info,
                                 struct failure *failure) {
    const int container = info->format & SF_FORMAT_TYPEMASK;
    const int coding = info->format & SF_FORMAT_SUBMASK;
    // It garbles uncompressed packets, as the last often is, and leaves channels in ALAC's order.
    if (coding == SF_FORMAT_ALAC_20 || coding == SF_FORMAT_ALAC_24 || coding == SF_FORMAT_ALAC_32 ||
        (coding == SF_FORMAT_ALAC_16 && info->channels > 2))
        return refuse_container(failure, "ALAC of more than 16 bits or 2 channels");
    // A last packet that is not full becomes silence.
    if (container == SF_FORMAT_SDS)
        return refuse_container(failure, "a MIDI sample dump");
    // It mixes up stereo channels, and takes what follows the audio for samples.
    if (container == SF_FORMAT_SVX)
        return refuse_container(failure, "Amiga IFF");
    // The headers of later blocks become samples.
    if (container == SF_FORMAT_VOC && voc_has_more_blocks(source, start))
        return refuse_container(failure, "a VOC file of several blocks");
    return true;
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
    return check_sizes(other, input, &info, failure) &&
           check_read_correctly(&input->source, start, &info, failure) &&
           report_format(&input->report, format, failure) &&
           report_length(&input->report, (uint64_t)info.frames, failure) &&
           store_speakers(other->file, input, failure) &&
           sound_offer_strings(other->file, &input->tags, failure);
}
