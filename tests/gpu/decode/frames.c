// Sound frames decode on the GPU as on the CPU: whole, and in part.
#include "frame_list.h"
#include "rig.h"

static struct rig rig;

static void check_whole_and_clipped(struct decode_job job, uint64_t seed) {
    struct coded_frame *frames = (struct coded_frame *)job.frames;
    CHECK(check_against_cpu(&rig, job, false, seed) == job.frame_count);

    uint64_t dice = seed;
    job.pcm_bytes = clip_frames(frames, job.frame_count, job.format, &dice);
    for (uint32_t i = 0; i < job.frame_count; i++) // a frame's end need not be known
        frames[i].bytes = (uint32_t)job.flac_bytes - frames[i].offset;
    CHECK(check_against_cpu(&rig, job, true, seed) == job.frame_count);
}

static void check_recipe(struct stream_recipe recipe) {
    struct written_stream stream = write_stream(recipe);
    check_whole_and_clipped(job_for_stream(&stream, NULL, NULL), recipe.seed);
    free_written_stream(&stream);
}

// Jobs of several groups, with lanes to spare in each for some numbers of channels.
static void test_every_format(void) {
    for (uint32_t channels = 1; channels <= FLAC_MAX_CHANNELS; channels++)
        for (uint32_t bits = FLAC_MIN_BITS; bits <= FLAC_MAX_BITS; bits++)
            check_recipe((struct stream_recipe){.seed = 100 * channels + bits,
                                                .format = {48000, channels, bits},
                                                .block = 96,
                                                .frame_count = 70 / channels});
}

static void test_longest_blocks(void) {
    check_recipe((struct stream_recipe){1, {44100, 2, 32}, BLOCKING_FIXED, FLAC_MAX_BLOCK, 2});
    check_recipe((struct stream_recipe){2, {44100, 2, 16}, BLOCKING_FIXED, 32768, 3});
}

// Unlike the writer's frames, these let whole warps take the quick filters.
static void test_the_encoders_frames(void) {
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, 1);
    for (enum signal_kind kind = 0; kind < SIGNAL_KIND_COUNT; kind++)
        for (uint32_t bits = 16; bits <= 24; bits += 8) {
            struct audio audio = make_audio(kind, (struct audio_format){44100, 2, bits}, 9000, 1);
            const flacuda_settings settings = settings_at((int)kind % 9);
            const struct output flac = encode(context, &audio, &settings, NULL);
            const struct decode_job job = list_frames(flac.data, flac.bytes);
            check_whole_and_clipped(job, kind);
            free((void *)job.frames);
            free(flac.data);
            free(audio.values);
        }
    flacuda_context_destroy(context);
}

static void test_frames_on_the_device(void) {
    struct failure failure;
    uint32_t verdicts[3];
    struct written_stream stream = write_stream((struct stream_recipe){5, CD, .frame_count = 3});
    struct decode_job job = job_for_stream(&stream, verdicts, rig.pinned);
    caller_upload(&rig.caller, stream.flac, stream.flac_bytes);
    caller_wait(&rig.caller);
    job.flac = (struct buffer){rig.caller.memory, true};
    CHECK_DONE(run_on_gpu(rig.executor, &job, &failure));
    for (uint32_t i = 0; i < job.frame_count; i++)
        CHECK(verdicts[i] == stream.frames[i].bytes);
    CHECK(memcmp(rig.pinned, stream.pcm, stream.pcm_bytes) == 0);
    free_written_stream(&stream);
}

int main(void) {
    rig = rig_open();
    for (uint64_t seed = 0; seed < 100; seed++)
        check_recipe((struct stream_recipe){.seed = seed});
    test_every_format();
    test_longest_blocks();
    test_the_encoders_frames();
    test_frames_on_the_device();
    rig_close(&rig);
    return 0;
}
