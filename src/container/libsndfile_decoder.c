#include "container/libsndfile_decoder.h"

#include "base/portable.h"
#include "container/libsndfile_io.h"
#include "container/set_facts.h"
#include "pcm/values.h"

struct decoder {
    struct sound_bytes bytes;
    SNDFILE *file;
    uint64_t next; // the sample that libsndfile gives next
};

static bool read_decoded(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                         size_t *got, struct failure *failure) {
    struct decoder *decoder = input->state;
    const struct audio_format format = input->facts.format;
    const struct value_layout words = {.width = sizeof(int),
                                       .bits = format.bits,
                                       .big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__};
    int values[8192];
    // Not every coding can seek, so samples before `position` are decoded and dropped.
    while (*got < samples) {
        const bool in_gap = decoder->next < position;
        const size_t count = (size_t)LESSER(in_gap ? position - decoder->next : samples - *got,
                                            COUNT_OF(values) / format.channels);
        const sf_count_t given = sf_readf_int(decoder->file, values, (sf_count_t)count);
        if (!sound_check_reads(&decoder->bytes, failure))
            return false;
        if (given != (sf_count_t)count)
            return fail(failure, FLACUDA_ERROR_INPUT, "the audio is cut short or damaged");
        decoder->next += count;
        if (in_gap)
            continue;
        if (!values_convert(&words, (const uint8_t *)values, count * format.channels,
                            pcm + *got * SAMPLE_BYTES(format)))
            return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                        "the samples use more than the %u bits that the header states",
                        format.bits);
        *got += count;
    }
    return true;
}

static void release_decoder(void *state) {
    struct decoder *decoder = state;
    if (decoder->file)
        sf_close(decoder->file);
}

bool libsndfile_decoder_open(struct input *input, uint64_t start, uint64_t end, uint32_t bits,
                             struct failure *failure) {
    static const struct sample_reader reader = {.read = read_decoded, .release = release_decoder};
    struct decoder *decoder = reader_attach(input, &reader, sizeof *decoder, failure);
    if (!decoder)
        return false;
    decoder->bytes = (struct sound_bytes){
        .source = &input->source, .start = start, .size = (sf_count_t)(end - start)};
    SF_INFO info;
    decoder->file = sound_open(&decoder->bytes, &info, failure);
    if (!decoder->file)
        return false;
    const struct audio_format format = {(uint32_t)info.samplerate, (uint32_t)info.channels, bits};
    return facts_set_format(input, format, failure) &&
           facts_set_length(input, (uint64_t)info.frames, failure);
}
