#include "container/wav_format.h"

#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "base/portable.h"
#include "container/refusals.h"

enum {
    WAVE_FORMAT_PCM = 1,
    WAVE_FORMAT_FLOAT = 3,
    WAVE_FORMAT_A_LAW = 6,
    WAVE_FORMAT_MU_LAW = 7,
    WAVE_FORMAT_EXTENSIBLE = 0xFFFE,
};

enum { PLAIN_BYTES = 16, EXTENSIBLE_BYTES = WAV_FORMAT_MAX_BYTES };

static const char PCM_GUID[] = "\1\0\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71";
static const char AMBISONIC_GUID_END[] = "\x21\x07\xD3\x11\x86\x44\xC8\xC1\xCA\0\0\0";

static bool refuse_codec(uint32_t tag, struct failure *failure) {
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

// The bytes that a value takes. Only the block size can show that values are stored wider than
// their depth, but some programs get it wrong.
static uint32_t find_width(struct input *input, const struct stored_format *stored, uint32_t bits,
                           uint32_t block_bytes, uint64_t byte_rate) {
    const uint32_t least = DIVIDE_UP(bits, 8), channels = stored->channels;
    const uint32_t by_block = channels && block_bytes % channels == 0 ? block_bytes / channels : 0;
    if (by_block <= least || by_block > 4)
        return least;
    // 24 bits in 32 are common enough to be believed on the block size alone.
    if (least == 3 || byte_rate != (uint64_t)stored->sample_rate * channels * least)
        return by_block;
    input->facts.width_in_doubt = true;
    reader_warn(input,
                "the header's block size gives %u bytes a value, but its depth and byte "
                "rate give %u, and are believed",
                by_block, least);
    return least;
}

bool wav_format_read(struct input *input, const struct dialect *dialect, struct view body,
                     struct stored_format *stored, struct wav_mask *mask, struct failure *failure) {
    if (body.count < PLAIN_BYTES)
        return refuse_short_format(failure);
    const uint8_t *bytes = body.bytes;
    uint32_t tag = (uint32_t)dialect_load(dialect, bytes, 2);
    stored->channels = (uint32_t)dialect_load(dialect, bytes + 2, 2);
    stored->sample_rate = (uint32_t)dialect_load(dialect, bytes + 4, 4);
    const uint64_t byte_rate = dialect_load(dialect, bytes + 8, 4);
    const uint32_t block_bytes = (uint32_t)dialect_load(dialect, bytes + 12, 2);
    uint32_t bits = (uint32_t)dialect_load(dialect, bytes + 14, 2);
    const uint32_t width = find_width(input, stored, bits, block_bytes, byte_rate);

    if (tag == WAVE_FORMAT_EXTENSIBLE) {
        if (body.count < EXTENSIBLE_BYTES)
            return refuse_short_format(failure);
        const uint32_t valid_bits = (uint32_t)dialect_load(dialect, bytes + 18, 2);
        if (valid_bits && valid_bits < bits)
            bits = valid_bits;
        mask->is_stated = true;
        mask->bits = (uint32_t)dialect_load(dialect, bytes + 20, 4);
        // The true tag opens a GUID. RIFX files have either its first two bytes swapped, or four.
        tag =
            (uint32_t)(dialect_load(dialect, bytes + 24, 2) | dialect_load(dialect, bytes + 26, 2));
        if (memcmp(bytes + 28, AMBISONIC_GUID_END, sizeof AMBISONIC_GUID_END - 1) == 0)
            tags_leave_behind(&input->tags, "the mark of ambisonic B-format");
    } else if (tag == WAVE_FORMAT_PCM && width == 4 && body.count == 20 &&
               memcmp(bytes + 16, "\2\0\1\0", 4) == 0) {
        tag = WAVE_FORMAT_FLOAT; // Cool Edit's way to mark floats
    } else {
        stored->may_be_low_justified = bits % 8 == 0 && bits < 8 * width;
    }

    if (tag == WAVE_FORMAT_FLOAT)
        return refuse_float(failure);
    if (tag == WAVE_FORMAT_PCM) {
        stored->layout = (struct value_layout){.coding = width == 1 ? PCM_UNSIGNED : PCM_SIGNED,
                                               .width = width,
                                               .bits = bits,
                                               .big_endian = dialect->big_endian};
    } else if (tag == WAVE_FORMAT_A_LAW || tag == WAVE_FORMAT_MU_LAW) {
        stored->layout = layout_companded(tag == WAVE_FORMAT_A_LAW ? PCM_A_LAW : PCM_MU_LAW);
    } else {
        return refuse_codec(tag, failure);
    }
    return true;
}

size_t wav_format_store(uint8_t body[WAV_FORMAT_MAX_BYTES], struct audio_format format,
                        struct wav_mask mask) {
    uint8_t *out = body;
    out = store_le(out, mask.is_stated ? WAVE_FORMAT_EXTENSIBLE : WAVE_FORMAT_PCM, 2);
    out = store_le(out, format.channels, 2);
    out = store_le(out, format.sample_rate, 4);
    out = store_le(out, format.sample_rate * SAMPLE_BYTES(format), 4);
    out = store_le(out, SAMPLE_BYTES(format), 2);
    out = store_le(out, ROUND_UP(format.bits, 8), 2);
    if (mask.is_stated) {
        out = store_le(out, EXTENSIBLE_BYTES - PLAIN_BYTES - 2, 2); // the bytes that follow
        out = store_le(out, format.bits, 2);
        out = store_le(out, mask.bits, 4);
        out = store_bytes(out, PCM_GUID, sizeof PCM_GUID - 1);
    }
    return (size_t)(out - body);
}

bool wav_format_matches(struct source *source, const struct chunk *chunk,
                        struct audio_format format, struct wav_mask mask) {
    uint8_t body[WAV_FORMAT_MAX_BYTES];
    return chunk->size == wav_format_store(body, format, mask) &&
           source_matches(source, chunk->body, body, (size_t)chunk->size);
}
