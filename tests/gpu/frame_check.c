// A bit goes wrong at each point of a job's way through the GPU, as a user of the library meets it.
#include "caller.h"
#include "encode/model/pass.h"
#include "engine/context.h"

enum origin { HOST = 1, CANONICAL_CLIP = 2, CONVERTED_CLIP = 4, ANY_ORIGIN = 7 };

static const void *a_sample(const struct pass *pass) {
    return pass->host_spans[1].pcm + 1000; // the host's address is the device's too
}

static const void *an_unpacked_sample(const struct pass *pass) {
    return pass->planes + 1000;
}

static const void *a_position(const struct pass *pass) {
    return (const uint8_t *)&pass->spans[1].position + 2;
}

static const void *a_draft(const struct pass *pass) {
    return pass->frame_words + 100;
}

static const void *a_frame(const struct pass *pass) {
    return pass->output + 1000;
}

static const char BAD_FRAME[] = "failed its check (a frame does not decode to its samples)",
                  BAD_SAMPLES[] = "failed its check (samples changed in the GPU's memory)",
                  BAD_COPY[] = "failed its check (frames changed on their way to the host)";

static const struct fault {
    enum gpu_kernel kernel;
    enum { BEFORE, AFTER, NEVER_RUNS } when;
    const void *(*target)(const struct pass *pass);
    unsigned origins;
    const char *cause;
} faults[] = {
    // A clip that needs no conversion is read in place, so a change to it is the caller's.
    {KERNEL_UNPACK, BEFORE, a_sample, HOST | CONVERTED_CLIP, BAD_SAMPLES},
    {KERNEL_UNPACK, AFTER, a_sample, HOST | CONVERTED_CLIP, BAD_FRAME},
    {KERNEL_UNPACK, AFTER, an_unpacked_sample, ANY_ORIGIN, BAD_FRAME},
    {KERNEL_UNPACK, BEFORE, a_position, ANY_ORIGIN, BAD_FRAME},
    {KERNEL_CRC, BEFORE, a_draft, ANY_ORIGIN, BAD_FRAME},
    {KERNEL_PACK_FRAMES, AFTER, a_frame, ANY_ORIGIN, BAD_FRAME},
    {KERNEL_CHECK_FRAMES_16, NEVER_RUNS, NULL, ANY_ORIGIN, BAD_FRAME},
    {KERNEL_CHECK_FRAMES_16, AFTER, a_frame, ANY_ORIGIN, BAD_COPY},
};

static const struct fault *fault;
static struct audio audio;
static struct output expected, output;

static void flip_bit(struct gpu *gpu, CUstream stream, const void *address) {
    uint8_t byte;
    device_read(gpu, stream, &byte, address, 1);
    byte ^= 1;
    device_write(gpu, stream, address, &byte, 1);
}

WRAP(bool, gpu_launch,
     (struct gpu * gpu, CUstream stream, enum gpu_kernel kernel, uint32_t groups, uint32_t threads,
      const void *argument, struct failure *failure)) {
    const bool strikes = fault && fault->kernel == kernel;
    if (strikes && fault->when == NEVER_RUNS)
        return true;
    if (strikes && fault->when == BEFORE)
        flip_bit(gpu, stream, fault->target(argument));
    CHECK(real_gpu_launch(gpu, stream, kernel, groups, threads, argument, failure));
    if (strikes && fault->when == AFTER)
        flip_bit(gpu, stream, fault->target(argument));
    return true;
}

static flacuda_status encode_clip(flacuda_context *context, struct caller *caller,
                                  bool is_canonical) {
    const size_t values = audio.samples * audio.format.channels;
    int16_t *narrow = malloc(values * sizeof *narrow);
    CHECK(narrow);
    for (size_t i = 0; i < values; i++)
        narrow[i] = (int16_t)audio.values[i];
    flacuda_format format = audio.format;
    if (is_canonical) {
        format.sample_type = FLACUDA_SAMPLE_INT16;
        caller_upload(caller, narrow, values * sizeof *narrow);
    } else {
        caller_upload(caller, audio.values, values * sizeof *audio.values);
    }
    flacuda_clip clip = {.size = sizeof clip,
                         .pcm = caller->memory,
                         .samples = audio.samples,
                         .output = output.data,
                         .output_capacity = output.capacity};
    const flacuda_status status =
        flacuda_encode_device_batch(context, &format, NULL, &clip, 1, caller->stream);
    output.bytes = clip.output_bytes;
    free(narrow);
    return status;
}

static flacuda_status encode_from(enum origin origin, flacuda_context *context,
                                  struct caller *caller) {
    memset(output.data, 0, output.capacity);
    return origin == HOST ? encode_into(context, &audio, NULL, NULL, &output)
                          : encode_clip(context, caller, origin == CANONICAL_CLIP);
}

static void test_auto_recovers(enum origin origin, struct caller *caller) {
    struct failure failure;
    flacuda_context *context = make_context(FLACUDA_BACKEND_AUTO, 2);
    CHECK(context_gpu(context, &failure)); // it would not start the GPU for so little
    CHECK_OK(encode_from(origin, context, caller));
    CHECK(same_bytes(output, expected));
    flacuda_stats stats = {.size = sizeof stats};
    CHECK_OK(flacuda_get_stats(context, &stats));
    CHECK(stats.gpu_pcm_bytes == 0 && stats.gpu_problem && strstr(stats.gpu_problem, fault->cause));
    flacuda_context_destroy(context);
}

// The sound job before it leaves receipts and frames that would be right for this one too.
static void test_cuda_fails(enum origin origin, struct caller *caller, flacuda_context *cuda,
                            const struct fault *coming) {
    fault = NULL;
    CHECK_OK(encode_from(origin, cuda, caller));
    CHECK(same_bytes(output, expected));
    fault = coming;
    CHECK_FAILS(encode_from(origin, cuda, caller), FLACUDA_ERROR_DEVICE, fault->cause);
    CHECK(output.bytes == 0);
}

int main(void) {
    enum { SAMPLES = 5000 };
    struct caller caller = caller_open(sizeof *audio.values * SAMPLES * CD.channels);
    audio = make_audio(SIGNAL_MUSIC, CD, SAMPLES, 1);
    flacuda_context *cpu = make_context(FLACUDA_BACKEND_CPU, 1);
    flacuda_context *cuda = make_context(FLACUDA_BACKEND_CUDA, 2);
    expected = encode(cpu, &audio, NULL, NULL);
    output = output_for(&audio, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        for (unsigned origin = HOST; origin < ANY_ORIGIN; origin *= 2)
            if (faults[i].origins & origin) {
                test_cuda_fails(origin, &caller, cuda, &faults[i]);
                test_auto_recovers(origin, &caller);
            }
    flacuda_context_destroy(cpu);
    flacuda_context_destroy(cuda);
    caller_close(&caller);
    free(audio.values);
    free(expected.data);
    free(output.data);
}
