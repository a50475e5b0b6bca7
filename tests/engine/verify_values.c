// Verification looks at every byte of every value, in each layout of PCM.
#include <stdio.h>

#include "decode/libflac.h"
#include "decode/verify.h"
#include "support.h"

enum { SAMPLES = 37 }; // in one frame: some vectors, and a part of one

static void test_format(flacuda_context *context, struct audio_format format) {
    const struct audio audio = make_audio(SIGNAL_MUSIC, format, SAMPLES, 1);
    flacuda_settings settings = settings_at(5);
    const struct output flac = encode(context, &audio, &settings, NULL);
    const uint8_t *start = find_block(flac, 0).frames;
    const struct view bytes = {start, (size_t)(flac.data + flac.bytes - start)};
    const struct streaminfo info = {.format = format, .min_block = 4096, .max_block = 4096};
    const struct coded_frame frame = {.samples = SAMPLES, .kept = SAMPLES};
    uint8_t *pcm = signal_pcm(SIGNAL_MUSIC, format, SAMPLES, 1);

    for (size_t place = 0; place < SAMPLES * SAMPLE_BYTES(format); place++) {
        struct verifier *verifier = verifier_create();
        struct failure failure;
        CHECK(verifier && verify_decoded_frame(verifier, &info, bytes, &frame, 0, pcm, &failure));
        char words[64];
        snprintf(words, sizeof words, "sample %zu of channel %zu ", place / SAMPLE_BYTES(format),
                 place / VALUE_BYTES(format) % format.channels);
        pcm[place] ^= 1;
        CHECK(!verify_decoded_frame(verifier, &info, bytes, &frame, 0, pcm, &failure));
        CHECK_THAT(strstr(failure.message, words), "%s, not %s", failure.message, words);
        pcm[place] ^= 1;
        verifier_destroy(verifier);
    }
    free(pcm);
    free(flac.data);
    free(audio.values);
}

int main(void) {
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, 1);
    for (uint32_t channels = 1; channels <= 3; channels++)
        for (uint32_t bits = 8; bits <= LIBFLAC_MAX_BITS; bits += 8)
            test_format(context, (struct audio_format){44100, channels, bits});
    flacuda_context_destroy(context);
}
