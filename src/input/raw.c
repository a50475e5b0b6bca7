// PCM with no header.
#include "input/stored.h"

static bool read_raw(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                     size_t *got, struct failure *failure) {
    return stored_read(input->state, input, position, samples, pcm, got, failure);
}

static bool finish_raw(struct input *input, struct failure *failure) {
    bool at_end;
    return stored_finish(input->state, input, &at_end, failure);
}

bool raw_open(struct input *input, struct failure *failure) {
    static const struct reader reader = {read_raw, finish_raw, NULL};
    const flacuda_raw_format *raw = input->options.raw;
    const uint32_t bits = raw->bits_per_sample;
    if (!bits || bits % 8 || bits > FLAC_MAX_BITS || !raw->channels ||
        raw->channels > FLAC_MAX_CHANNELS || !raw->sample_rate)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "raw PCM needs 8, 16, 24 or 32 bits, 1 to 8 channels and a sample rate");
    struct stored_audio *audio = input_attach(input, &reader, sizeof *audio, failure);
    if (!audio)
        return false;
    audio->extent.state = EXTENT_TO_END;
    const struct description description = {
        .sample_rate = raw->sample_rate,
        .channels = raw->channels,
        .layout = {.coding = raw->is_unsigned ? PCM_UNSIGNED : PCM_SIGNED,
                   .width = bits / 8,
                   .bits = bits,
                   .big_endian = raw->big_endian},
    };
    return stored_open(audio, input, &description, failure);
}
