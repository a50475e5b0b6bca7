#include "format/limits.h"

bool format_check(struct audio_format format, struct failure *failure) {
    if (format.channels < 1 || format.channels > FLAC_MAX_CHANNELS)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED, "FLAC holds 1 to %d channels, not %u",
                    FLAC_MAX_CHANNELS, format.channels);
    if (format.bits < FLAC_MIN_BITS || format.bits > FLAC_MAX_BITS)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED, "FLAC holds %d to %d bits a sample, not %u",
                    FLAC_MIN_BITS, FLAC_MAX_BITS, format.bits);
    if (format.sample_rate < 1 || format.sample_rate > FLAC_MAX_SAMPLE_RATE)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED, "FLAC holds rates of 1 to %d Hz, not %u",
                    FLAC_MAX_SAMPLE_RATE, format.sample_rate);
    return true;
}
