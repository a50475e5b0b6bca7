// However many threads there are, jobs and toolkits keep to the pool's budget. The linker makes
// mapping, encoding and verifying wait, so that the threads overlap as they would on a core each.
#include <unistd.h>

#include "engine/context.h"
#include "support.h"

enum { WAIT_MICROSECONDS = 20000 };

static struct lock lock = LOCK_INITIALIZER;
static size_t mapped, encoders, verifiers, peak;
static struct plan plan;

static void count(size_t *total, size_t change) {
    lock_take(&lock);
    *total += change;
    peak = GREATER(peak, mapped + encoders * cpu_encoder_bytes(&plan) +
                             verifiers * verifier_bytes(plan.format, plan.max_block));
    lock_release(&lock);
}

WRAP(uint8_t *, pages_map, (size_t bytes, size_t used_bytes)) {
    count(&mapped, bytes);
    usleep(WAIT_MICROSECONDS);
    return real_pages_map(bytes, used_bytes);
}

WRAP(void, pages_unmap, (uint8_t * pages, size_t bytes)) {
    count(&mapped, -bytes);
    real_pages_unmap(pages, bytes);
}

WRAP(struct cpu_encoder *, cpu_encoder_create, (enum isa isa)) {
    count(&encoders, 1);
    return real_cpu_encoder_create(isa);
}

// It writes no frames, since only the memory matters here.
WRAP(bool, cpu_encode,
     (struct cpu_encoder * encoder, struct encode_job *job, struct failure *failure)) {
    CHECK(encoder && failure);
    usleep(WAIT_MICROSECONDS);
    for (uint32_t i = 0; i < job->segment_count; i++)
        job_begin_segment(job, i);
    return true;
}

WRAP(struct verifier *, verifier_create, (void)) {
    count(&verifiers, 1);
    return real_verifier_create();
}

WRAP(bool, verify_segment,
     (struct verifier * verifier, const struct streaminfo *info, const struct segment *segment,
      struct failure *failure)) {
    CHECK(verifier && info && segment && failure);
    usleep(WAIT_MICROSECONDS);
    return true;
}

static void test_peak(struct audio_format format, flacuda_settings settings, size_t spans) {
    settings.lax = 1;
    settings.md5 = 0;
    struct failure failure;
    CHECK(plan_make(&plan, format, &settings, &failure));
    encoders = verifiers = peak = 0;

    struct audio silence = make_audio(SIGNAL_MUSIC, format, 1, 1);
    free(silence.values);
    silence.samples = spans * plan.span;
    silence.values = calloc(silence.samples * format.channels, sizeof *silence.values);
    CHECK(silence.values);
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, MAX_THREADS);
    free(encode(context, &silence, &settings, NULL).data);
    flacuda_context_destroy(context);
    free(silence.values);

    // The last job to be let in may pass the budget.
    CHECK_THAT(encoders && peak <= CPU_POOL_BYTES + 24 * MIB, "%u channels took %zu MiB",
               format.channels, peak / MIB);
}

int main(void) {
    const struct audio_format widest = {96000, 8, 32};
    test_peak(CD, settings_at(FLACUDA_MAX_LEVEL), MAX_THREADS);
    test_peak(widest, settings_at(FLACUDA_MAX_LEVEL), MAX_THREADS / 2);
    flacuda_settings largest_frames = settings_at(0);
    largest_frames.block_size = FLAC_MAX_BLOCK;
    largest_frames.verify = 1;
    test_peak(widest, largest_frames, MAX_THREADS);
    CHECK(verifiers);
}
