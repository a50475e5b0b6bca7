// Verification catches a back end that goes wrong. The linker puts a saboteur in front of it.
#include "encode/cpu/cpu.h"
#include "support.h"

enum { BLOCK = 4096, VICTIM = 17 * BLOCK + 100 };

static enum sabotage {
    NONE,
    FLIP_A_BIT,
    CHANGE_A_SAMPLE, // the frame is sound, but holds other audio
    WRONG_POSITION,
    WRONG_SIZES,
    DROP_A_FRAME,
} sabotage;

// Without an MD5 a job is one segment, and no other thread reads its PCM.
WRAP(bool, cpu_encode,
     (struct cpu_encoder * encoder, struct encode_job *job, struct failure *failure)) {
    struct segment *segment = &job->segments[0];
    const uint64_t sample = VICTIM - segment->position;
    if (sample >= segment->samples)
        return real_cpu_encode(encoder, job, failure);

    uint8_t *right = segment->pcm.bytes + sample * SAMPLE_BYTES(CD) + 2;
    const uint64_t shift = sabotage == WRONG_POSITION ? BLOCK : 0;
    *right ^= sabotage == CHANGE_A_SAMPLE;
    segment->position += shift;
    CHECK(real_cpu_encode(encoder, job, failure));
    *right ^= sabotage == CHANGE_A_SAMPLE;
    segment->position -= shift;

    struct frame_entry *frame = segment->frames;
    uint8_t *bytes = segment->flac;
    for (uint64_t i = 0; i < sample / BLOCK; i++)
        bytes += frame++->bytes;
    bytes[frame->bytes / 2] ^= sabotage == FLIP_A_BIT;
    frame->bytes += sabotage == WRONG_SIZES;
    if (sabotage == DROP_A_FRAME)
        segment->flac_bytes -= segment->frames[--segment->frame_count].bytes;
    return true;
}

int main(void) {
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, 2);
    const struct audio music = make_audio(SIGNAL_MUSIC, CD, 50 * (size_t)BLOCK, 1);
    flacuda_settings settings = settings_at(5);
    settings.block_size = BLOCK;
    settings.md5 = 0;
    settings.verify = 1;
    const char *const complaints[] = {
        [FLIP_A_BIT] = "the frame at sample 69632 ",
        [CHANGE_A_SAMPLE] = "sample 69732 of channel 1 decodes to",
        [WRONG_POSITION] = "wrong position",
        [WRONG_SIZES] = "the frame at sample 69632 is not of its recorded size",
        [DROP_A_FRAME] = "is missing",
    };
    struct output output = output_for(&music, &settings, NULL);
    for (size_t i = FLIP_A_BIT; i < COUNT_OF(complaints); i++) {
        sabotage = i;
        CHECK_FAILS(encode_into(context, &music, &settings, NULL, &output), FLACUDA_ERROR_VERIFY,
                    complaints[i]);
        CHECK(output.bytes == 0);
        sabotage = NONE;
        CHECK_OK(encode_into(context, &music, &settings, NULL, &output));
    }
    check_decodes_to(output, &music);
    free(output.data);
    free(music.values);
    flacuda_context_destroy(context);
    return 0;
}
