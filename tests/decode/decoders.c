#include "decoders.h"

#include <string.h>

#include "check.h"
#include "decode/cpu/decoder.h"
#include "wide_decoder.h"

enum { GUARD_BYTES = 64, WIDE = ISA_AVX512 + 1, VARIANTS };

// The decoders last from job to job, so that each finds the scratch of the one before.
static void decode_on(int variant, struct decode_job *job) {
    static struct cpu_decoder *decoders[VARIANTS];
    struct cpu_decoder **decoder = &decoders[variant];
    CHECK(*decoder || (*decoder = cpu_decoder_create(variant == WIDE ? ISA_PLAIN : variant)));
    struct failure failure;
    CHECK((variant == WIDE ? wide_decode : cpu_decode)(*decoder, job, &failure));
}

static void check_only_kept_is_written(const struct decode_job *job, uint8_t *guarded) {
    for (const struct coded_frame *frame = job->frames; frame < job->frames + job->frame_count;
         frame++)
        memset(job->pcm.bytes + frame->pcm_offset, UNTOUCHED,
               frame->kept * SAMPLE_BYTES(job->format));
    CHECK(guarded[0] == UNTOUCHED);
    CHECK(memcmp(guarded, guarded + 1, job->pcm_bytes + 2 * GUARD_BYTES - 1) == 0);
}

static void check_same_results(const struct decode_job *job, const struct decode_job *other,
                               int variant) {
    for (uint32_t n = 0; n < job->frame_count; n++) {
        const struct coded_frame *frame = &job->frames[n];
        CHECK_THAT(job->verdicts[n] == other->verdicts[n], "variant %d judges frame %u %u, not %u",
                   variant, n, other->verdicts[n], job->verdicts[n]);
        const size_t bytes =
            frame_is_sound(job->verdicts[n]) * frame->kept * SAMPLE_BYTES(job->format);
        CHECK_THAT(memcmp(job->pcm.bytes + frame->pcm_offset, other->pcm.bytes + frame->pcm_offset,
                          bytes) == 0,
                   "variant %d gives other samples for frame %u", variant, n);
    }
}

void decode_on_each(struct decode_job *job) {
    const size_t guarded_bytes = job->pcm_bytes + 2 * GUARD_BYTES;
    uint8_t *guarded = malloc(guarded_bytes);
    struct decode_job trial = *job;
    CHECK(guarded && (trial.verdicts = malloc(job->frame_count * sizeof *trial.verdicts)));
    trial.pcm.bytes = guarded + GUARD_BYTES;
    for (int variant = ISA_PLAIN; variant < VARIANTS; variant++) {
        if (variant != WIDE && variant > (int)best_isa())
            continue;
        memset(guarded, UNTOUCHED, guarded_bytes);
        memset(trial.verdicts, 0xFF, job->frame_count * sizeof *trial.verdicts);
        decode_on(variant, &trial);
        if (variant == ISA_PLAIN) {
            memcpy(job->verdicts, trial.verdicts, job->frame_count * sizeof *trial.verdicts);
            memcpy(job->pcm.bytes, trial.pcm.bytes, job->pcm_bytes);
        }
        check_same_results(job, &trial, variant);
        check_only_kept_is_written(&trial, guarded);
    }
    free(trial.verdicts);
    free(guarded);
}
