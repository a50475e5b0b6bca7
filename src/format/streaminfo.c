#include "format/streaminfo.h"

#include <inttypes.h>
#include <string.h>

#include "base/bytes.h"
#include "base/portable.h"

// The rate, the channels, the depth and the length share 64 bits.
enum { RATE_SHIFT = 44, CHANNELS_SHIFT = 41, BITS_SHIFT = 36 };

struct streaminfo streaminfo_load(const uint8_t body[STREAMINFO_BYTES]) {
    const uint64_t packed = load_be(body + 10, 8);
    struct streaminfo info = {
        .min_block = (uint32_t)load_be(body, 2),
        .max_block = (uint32_t)load_be(body + 2, 2),
        .smallest_frame = (uint32_t)load_be(body + 4, 3),
        .largest_frame = (uint32_t)load_be(body + 7, 3),
        .format = {.sample_rate = (uint32_t)(packed >> RATE_SHIFT),
                   .channels = (packed >> CHANNELS_SHIFT & 7) + 1,
                   .bits = (packed >> BITS_SHIFT & 31) + 1},
        .samples = packed & FLAC_MAX_SAMPLES,
    };
    memcpy(info.md5, body + 18, MD5_BYTES);
    return info;
}

void streaminfo_store(const struct streaminfo *info, uint8_t body[STREAMINFO_BYTES]) {
    const uint64_t packed = (uint64_t)info->format.sample_rate << RATE_SHIFT |
                            (uint64_t)(info->format.channels - 1) << CHANNELS_SHIFT |
                            (uint64_t)(info->format.bits - 1) << BITS_SHIFT | info->samples;
    uint8_t *out = store_be(body, info->min_block, 2);
    out = store_be(out, info->max_block, 2);
    out = store_be(out, info->smallest_frame, 3);
    out = store_be(out, info->largest_frame, 3);
    memcpy(store_be(out, packed, 8), info->md5, MD5_BYTES);
}

bool streaminfo_has_md5(const struct streaminfo *info) {
    static const uint8_t none[MD5_BYTES];
    return memcmp(info->md5, none, MD5_BYTES) != 0;
}

bool streaminfo_same_audio(const struct streaminfo *a, const struct streaminfo *b) {
    return same_format(a->format, b->format) && a->samples == b->samples &&
           memcmp(a->md5, b->md5, MD5_BYTES) == 0;
}

bool streaminfo_check_length(const struct streaminfo *info, uint64_t samples,
                             struct failure *failure) {
    // A frame of a fixed block size carries its number in 31 bits.
    const uint64_t most = info->min_block == info->max_block
                              ? LESSER((uint64_t)info->max_block << 31, FLAC_MAX_SAMPLES)
                              : FLAC_MAX_SAMPLES;
    return samples <= most || fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                                   "the audio is longer than the %" PRIu64
                                   " samples that one FLAC stream can hold; split it",
                                   most);
}
