// A job of many CD files is one pass at every level, though gaps lie between its segments.
#include "../engine/support.h"
#include "engine/tuning.h"
#include "gpu/encode_job.h"
#include "gpu/encode_launch.h"

static unsigned jobs, passes, most_segments;

WRAP(bool, gpu_encode_submit,
     (struct gpu_executor * executor, struct encode_job *job, struct failure *failure)) {
    jobs++;
    most_segments = GREATER(most_segments, job->segment_count);
    return real_gpu_encode_submit(executor, job, failure);
}

// It launches nothing, since a full job would take the stand-in minutes.
WRAP(bool, encode_launch,
     (struct gpu * gpu, CUstream stream, struct stopwatch *stopwatch, const struct pass *pass,
      struct failure *failure)) {
    CHECK(gpu && stream && stopwatch && pass->span_count && failure);
    passes++;
    return true;
}

static void test_level(int level) {
    enum { CLIPS = 32 };
    const flacuda_settings settings = settings_at(level);
    struct plan plan;
    struct failure failure;
    CHECK(plan_make(&plan, CD, &settings, &failure));
    const size_t samples = ROUND_UP(GPU_JOB_BYTES / SAMPLE_BYTES(CD) / CLIPS, plan.span);
    const struct audio audio = make_audio(SIGNAL_MUSIC, CD, samples, 1);
    flacuda_clip clips[CLIPS];
    for (size_t i = 0; i < CLIPS; i++) {
        const struct output output = output_for(&audio, &settings, NULL);
        clips[i] = (flacuda_clip){.size = sizeof *clips,
                                  .pcm = audio.values,
                                  .samples = samples,
                                  .output = output.data,
                                  .output_capacity = output.capacity};
    }

    jobs = passes = most_segments = 0;
    flacuda_context *context = make_context(FLACUDA_BACKEND_CUDA, 1);
    CHECK_FAILS(flacuda_encode_batch(context, &audio.format, &settings, clips, CLIPS),
                FLACUDA_ERROR_DEVICE, "failed its check");
    CHECK_THAT(most_segments >= (level < FLACUDA_MAX_LEVEL ? 10 : 8) && passes == jobs,
               "level %d took %u passes for %u jobs of up to %u segments", level, passes, jobs,
               most_segments);
    flacuda_context_destroy(context);
    for (size_t i = 0; i < CLIPS; i++)
        free(clips[i].output);
    free(audio.values);
}

int main(void) {
    for (int level = 0; level <= FLACUDA_MAX_LEVEL; level++)
        test_level(level);
}
