#include "container/description.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/bytes.h"
#include "base/portable.h"

enum { WAVE_FORMAT_FLOAT = 3, WAVE_FORMAT_A_LAW = 6, WAVE_FORMAT_MU_LAW = 7 };

static const char AMBISONIC_GUID_END[] = "\x21\x07\xD3\x11\x86\x44\xC8\xC1\xCA\0\0\0";

static bool refuse_short_chunk(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT, "the header is damaged: its format is incomplete");
}

static bool refuse_wave_codec(uint32_t tag, struct failure *failure) {
    static const struct {
        uint16_t tag;
        const char *name;
    } lossy[] = {{0x02, "ADPCM"}, {0x10, "ADPCM"}, {0x11, "ADPCM"}, {0x31, "GSM"},
                 {0x40, "ADPCM"}, {0x45, "ADPCM"}, {0x50, "MPEG"},  {0x55, "MP3"},
                 {0xFF, "AAC"},   {0x161, "WMA"},  {0x2000, "AC-3"}};
    for (size_t i = 0; i < COUNT_OF(lossy); i++)
        if (tag == lossy[i].tag)
            return refuse_lossy(failure, lossy[i].name);
    char codec[32];
    snprintf(codec, sizeof codec, "WAV format 0x%04X", tag);
    return refuse_coding(failure, codec);
}

static bool refuse_apple_codec(const char *codec, struct failure *failure) {
    static const char *const lossy[] = {"ima4", "MAC3", "MAC6", "GSM ", "QDM2",
                                        "QDMC", "Qclp", "aac ", ".mp3", "opus"};
    if (strcasecmp(codec, "fl32") == 0 || strcasecmp(codec, "fl64") == 0)
        return refuse_float(failure);
    for (size_t i = 0; i < COUNT_OF(lossy); i++)
        if (strcasecmp(codec, lossy[i]) == 0)
            return refuse_lossy(failure, codec);
    return refuse_coding(failure, codec);
}

// The block size shows values that are stored wider than their depth, but writers get it wrong.
static uint32_t wave_width(const struct description *description, uint32_t bits,
                           uint32_t block_bytes, uint64_t byte_rate, struct report *report) {
    const uint32_t least = DIVIDE_UP(bits, 8), channels = description->channels;
    const uint32_t by_block = channels && block_bytes % channels == 0 ? block_bytes / channels : 0;
    if (by_block <= least || by_block > 4)
        return least;
    // 24 bits in 32 are common enough to be believed on the block size alone.
    if (least == 3 || byte_rate != (uint64_t)description->sample_rate * channels * least)
        return by_block;
    report->facts.width_in_doubt = true;
    report_add_warning(report,
                       "the header's block size gives %u bytes a value, but its depth and byte "
                       "rate give %u, and are believed",
                       by_block, least);
    return least;
}

bool describe_wave(struct description *description, const struct dialect *dialect, struct view body,
                   struct report *report, struct failure *failure) {
    if (body.count < 16)
        return refuse_short_chunk(failure);
    const uint8_t *bytes = body.bytes;
    uint32_t tag = (uint32_t)dialect_load(dialect, bytes, 2);
    description->channels = (uint32_t)dialect_load(dialect, bytes + 2, 2);
    description->sample_rate = (uint32_t)dialect_load(dialect, bytes + 4, 4);
    const uint64_t byte_rate = dialect_load(dialect, bytes + 8, 4);
    const uint32_t block_bytes = (uint32_t)dialect_load(dialect, bytes + 12, 2);
    uint32_t bits = (uint32_t)dialect_load(dialect, bytes + 14, 2);
    const uint32_t width = wave_width(description, bits, block_bytes, byte_rate, report);

    if (tag == WAVE_FORMAT_EXTENSIBLE) {
        if (body.count < 40)
            return refuse_short_chunk(failure);
        const uint32_t valid_bits = (uint32_t)dialect_load(dialect, bytes + 18, 2);
        if (valid_bits && valid_bits < bits)
            bits = valid_bits;
        description->has_mask = true;
        description->channel_mask = (uint32_t)dialect_load(dialect, bytes + 20, 4);
        // The tag opens a GUID. Big-endian writers swap either its first two bytes or four.
        tag =
            (uint32_t)(dialect_load(dialect, bytes + 24, 2) | dialect_load(dialect, bytes + 26, 2));
        if (memcmp(bytes + 28, AMBISONIC_GUID_END, sizeof AMBISONIC_GUID_END - 1) == 0)
            report_left_behind(report, "the mark of ambisonic B-format");
    } else if (tag == WAVE_FORMAT_PCM && width == 4 && body.count == 20 &&
               memcmp(bytes + 16, "\2\0\1\0", 4) == 0) {
        tag = WAVE_FORMAT_FLOAT; // Cool Edit's way to mark floats
    } else {
        description->may_be_low_justified = bits % 8 == 0 && bits < 8 * width;
    }

    if (tag == WAVE_FORMAT_FLOAT)
        return refuse_float(failure);
    if (tag == WAVE_FORMAT_PCM) {
        description->layout =
            (struct value_layout){.coding = width == 1 ? PCM_UNSIGNED : PCM_SIGNED,
                                  .width = width,
                                  .bits = bits,
                                  .big_endian = dialect->big_endian};
    } else if (tag == WAVE_FORMAT_A_LAW || tag == WAVE_FORMAT_MU_LAW) {
        description->layout = layout_companded(tag == WAVE_FORMAT_A_LAW ? PCM_A_LAW : PCM_MU_LAW);
    } else {
        return refuse_wave_codec(tag, failure);
    }
    return true;
}

static bool apply_aifc_codec(struct value_layout *layout, const uint8_t *name,
                             struct failure *failure) {
    static const struct {
        const char *name;
        struct value_layout layout; // a width or depth of 0 is as the format chunk gives it
    } codecs[] = {
        {"NONE", {.big_endian = true}},
        {"twos", {.big_endian = true}},
        {"sowt", {.big_endian = false}},
        {"raw ", {.coding = PCM_UNSIGNED, .big_endian = true}},
        {"in24", {.width = 3, .bits = 24, .big_endian = true}},
        {"in32", {.width = 4, .bits = 32, .big_endian = true}},
        {"42ni", {.width = 3, .bits = 24}},
        {"23ni", {.width = 4, .bits = 32}},
        {"ulaw", {.coding = PCM_MU_LAW, .width = 1, .bits = 16}},
        {"alaw", {.coding = PCM_A_LAW, .width = 1, .bits = 16}},
    };
    char codec[5];
    printable_name(codec, name);
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (strcasecmp(codec, codecs[i].name) != 0)
            continue;
        if (codecs[i].layout.width)
            *layout = codecs[i].layout;
        layout->coding = codecs[i].layout.coding;
        layout->big_endian = codecs[i].layout.big_endian;
        return true;
    }
    return refuse_apple_codec(codec, failure);
}

static uint32_t round_rate(double exact, struct report *report) {
    const uint32_t rate = (uint32_t)round(fmin(fmax(exact, 0), UINT32_MAX));
    if (rate != exact) {
        report->facts.metadata_left_behind = true;
        report_add_warning(report, "the sample rate of %.9g Hz is stored as %u Hz", exact, rate);
    }
    return rate;
}

// An 80-bit float. A negative one reads as huge.
static double load_extended(const uint8_t *bytes) {
    return ldexp((double)load_be(bytes + 2, 8), (int)load_be(bytes, 2) - 16383 - 63);
}

bool describe_aiff(struct description *description, const struct dialect *dialect, struct view body,
                   struct report *report, struct failure *failure) {
    if (body.count < 18)
        return refuse_short_chunk(failure);
    const uint32_t bits = (uint32_t)load_be(body.bytes + 6, 2);
    description->channels = (uint32_t)load_be(body.bytes, 2);
    description->stated_samples = load_be(body.bytes + 2, 4);
    description->sample_rate = round_rate(load_extended(body.bytes + 8), report);
    description->layout =
        (struct value_layout){.width = DIVIDE_UP(bits, 8), .bits = bits, .big_endian = true};
    return dialect->kind != AIFC || body.count < 22 ||
           apply_aifc_codec(&description->layout, body.bytes + 18, failure);
}

static bool describe_caf_pcm(struct description *description, uint32_t flags, uint32_t packet_bytes,
                             uint32_t bits, struct failure *failure) {
    enum { IS_FLOAT = 1, IS_LITTLE_ENDIAN = 2 };
    if (flags & IS_FLOAT)
        return refuse_float(failure);
    const uint32_t channels = GREATER(description->channels, 1), width = packet_bytes / channels;
    if (packet_bytes % channels || width > 8 || bits > 8 * width)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the header is damaged: it gives %u channels of %u bits in %u bytes", channels,
                    bits, packet_bytes);
    description->layout = (struct value_layout){
        .width = width, .bits = bits, .big_endian = !(flags & IS_LITTLE_ENDIAN)};
    return true;
}

bool describe_caf(struct description *description, struct view body, struct report *report,
                  struct failure *failure) {
    enum { ALAC_OF_16_BITS = 1 };
    if (body.count < 32)
        return refuse_short_chunk(failure);
    const uint64_t rate_bits = load_be(body.bytes, 8);
    double rate;
    memcpy(&rate, &rate_bits, sizeof rate);
    description->sample_rate = round_rate(rate, report);
    description->channels = (uint32_t)load_be(body.bytes + 24, 4);
    const uint32_t flags = (uint32_t)load_be(body.bytes + 12, 4);
    char codec[5];
    printable_name(codec, body.bytes + 8);
    if (strcmp(codec, "lpcm") == 0)
        return describe_caf_pcm(description, flags, (uint32_t)load_be(body.bytes + 16, 4),
                                (uint32_t)load_be(body.bytes + 28, 4), failure);
    if (strcmp(codec, "ulaw") == 0 || strcmp(codec, "alaw") == 0) {
        description->layout = layout_companded(codec[0] == 'a' ? PCM_A_LAW : PCM_MU_LAW);
        return true;
    }
    if (strcmp(codec, "alac") != 0)
        return refuse_apple_codec(codec, failure);
    // libsndfile garbles other ALAC's uncompressed packets, and leaves channels in ALAC's order.
    description->is_alac = true;
    description->layout.bits = 16;
    return (flags == ALAC_OF_16_BITS && description->channels <= 2) ||
           refuse_container(failure, "ALAC that is not marked as 16-bit mono or stereo");
}
