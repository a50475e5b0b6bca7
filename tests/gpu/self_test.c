// The command's self-test passes a sound GPU, and fails one with any kind of fault.
#include "tools/flacuda/self_test.h"

#include "engine/support.h"

static enum fault { NO_FAULT, OTHER_BYTES, OTHER_AUDIO } fault;

static bool is_on_gpu(flacuda_context *context) {
    flacuda_stats stats = {.size = sizeof stats};
    CHECK_OK(flacuda_get_stats(context, &stats));
    return stats.gpu_name;
}

// These two give a wrong result that none of the library's own checks has seen.
WRAP(flacuda_status, flacuda_encode_batch,
     (flacuda_context * context, const flacuda_format *format, const flacuda_settings *settings,
      flacuda_clip *clips, size_t count)) {
    const flacuda_status status =
        real_flacuda_encode_batch(context, format, settings, clips, count);
    if (fault == OTHER_BYTES && is_on_gpu(context))
        ((uint8_t *)clips[count - 1].output)[clips[count - 1].output_bytes - 1] ^= 1;
    return status;
}

WRAP(flacuda_status, flacuda_decode_batch,
     (flacuda_context * context, const flacuda_format *format,
      const flacuda_decode_settings *settings, flacuda_coded_clip *clips, size_t count)) {
    const flacuda_status status =
        real_flacuda_decode_batch(context, format, settings, clips, count);
    if (fault == OTHER_AUDIO && is_on_gpu(context))
        ((uint8_t *)clips[count - 1].pcm)[clips[count - 1].capacity] ^= 1;
    return status;
}

// The stand-in is slow, so this takes one quick level.
static void expect(bool passes, const char *words) {
    char text[2048] = "";
    FILE *report = tmpfile();
    CHECK(report);
    const bool passed = self_test(report, 0, 0);
    CHECK(fseek(report, 0, SEEK_SET) == 0 && fread(text, 1, sizeof text - 1, report) > 0);
    fclose(report);
    CHECK_THAT(passed == passes && strstr(text, words) &&
                   strstr(text, passes ? "Verdict: passed" : "Verdict: FAILED\n"),
               "expected \"%s\" in:\n%s", words, text);
}

static void expect_of_stand_in(const char *acted_out, bool passes, const char *words) {
    setenv("FLACUDA_STAND_IN", acted_out, true);
    expect(passes, words);
}

int main(void) {
    expect(true, "MB\n  passed\n\nVerdict: passed\n");
    fault = OTHER_BYTES;
    expect(false, "FAILED at level 0, on CD audio: the encoded bytes differ from the CPU's");
    fault = OTHER_AUDIO;
    expect(false, "FAILED at level 0, on CD audio: the decoded audio differs from the input");
    fault = NO_FAULT;
    expect_of_stand_in("flip=1", false, "on CD audio: the GPU's work failed its check");
    expect_of_stand_in("busy", false, "for CUDA 99.0\nTesting level 0 on CD audio, ");
    expect_of_stand_in("old_card", false, "GPU 0: Stand-in GPU, 2.0 GiB, compute capability 3.0");
    expect_of_stand_in("old_driver", true, "No GPU can be tested: the NVIDIA driver is too old");
    expect_of_stand_in("no_device", true, "Verdict: passed on the CPU; no GPU was tested\n");
}
