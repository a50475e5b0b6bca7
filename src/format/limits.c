#include "format/limits.h"

bool format_check(struct audio_format format, struct failure *failure) {
    if (format.channels < 1 || format.channels > FLAC_MAX_CHANNELS)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED, "FLAC holds 1 to %d channels, not %u",
                    FLAC_MAX_CHANNELS, format.channels);
    if (format.bits < FLAC_MIN_BITS || format.bits > FLAC_MAX_BITS)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "the samples have %u bits and FLAC holds %d to %d", format.bits, FLAC_MIN_BITS,
                    FLAC_MAX_BITS);
    if (format.sample_rate < 1 || format.sample_rate > FLAC_MAX_SAMPLE_RATE)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "the sample rate is %u Hz and FLAC holds 1 to %d Hz", format.sample_rate,
                    FLAC_MAX_SAMPLE_RATE);
    return true;
}
