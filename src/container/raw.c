#include "container/raw.h"

#include "container/uncompressed.h"

bool raw_open(struct input *input, struct failure *failure) {
    const flacuda_raw_format *raw = input->options.raw;
    const uint32_t bits = raw->bits_per_sample;
    if (!bits || bits % 8 || bits > FLAC_MAX_BITS || !raw->channels ||
        raw->channels > FLAC_MAX_CHANNELS || !raw->sample_rate)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "raw PCM needs 8, 16, 24 or 32 bits, 1 to 8 channels and a sample rate");
    const struct stored_format stored = {
        .sample_rate = raw->sample_rate,
        .channels = raw->channels,
        .layout = layout_of_width(raw->is_unsigned ? PCM_UNSIGNED : PCM_SIGNED, bits / 8,
                                  raw->big_endian),
    };
    return uncompressed_open(input, &stored, NULL, failure);
}
