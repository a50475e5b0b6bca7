// A cancel ends one call, and signals stay away from the library's threads.
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "engine/tuning.h"
#include "support.h"

static flacuda_context *context;
static struct audio audio;

static void check_context_works(void) {
    struct audio start = {audio.format, audio.values, 5000};
    const struct output output = encode(context, &start, NULL, NULL);
    check_decodes_to(output, &start);
    free(output.data);
}

static void on_signal(int number) {
    (void)number;
    flacuda_cancel(context); // NOLINT(bugprone-signal-handler): it is safe there by contract
}

static void test_cancel_before_a_call(void) {
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    struct output output = output_for(&audio, NULL, NULL);
    CHECK_STATUS(encode_into(context, &audio, NULL, NULL, &output), FLACUDA_ERROR_CANCELLED);
    free(output.data);
    check_context_works();
}

// Each of these sinks takes the header, then misbehaves with the first frames.
static flacuda_status stream_to(int (*write_bytes)(void *, const void *, size_t), int *calls) {
    const flacuda_sink sink = {.size = sizeof sink, .user = calls, .write = write_bytes};
    flacuda_encoder *encoder;
    CHECK_OK(
        flacuda_encoder_open(context, &audio.format, NULL, NULL, audio.samples, &sink, &encoder));
    CHECK_OK(flacuda_encoder_write(encoder, audio.values, audio.samples));
    const flacuda_status status = flacuda_encoder_finish(encoder);
    flacuda_encoder_close(encoder);
    return status;
}

static int cancel_on_write(void *calls, const void *bytes, size_t count) {
    (void)bytes, (void)count;
    if (++*(int *)calls == 2)
        flacuda_cancel(context);
    return 0;
}

static void test_cancel_in_mid_run(void) {
    int calls = 0;
    CHECK_STATUS(stream_to(cancel_on_write, &calls), FLACUDA_ERROR_CANCELLED);
    CHECK_THAT(calls == 2, "the run went on for %d writes", calls);
    check_context_works();
}

static int write_to_closed_pipe(void *calls, const void *bytes, size_t count) {
    if (++*(int *)calls == 1)
        return 0;
    int ends[2];
    CHECK(pipe(ends) == 0);
    close(ends[0]);
    CHECK(write(ends[1], bytes, count) < 0 && errno == EPIPE);
    close(ends[1]);
    return 1;
}

static void test_closed_pipe_is_no_signal(void) {
    signal(SIGPIPE, SIG_DFL);
    int calls = 0;
    CHECK_STATUS(stream_to(write_to_closed_pipe, &calls), FLACUDA_ERROR_CALLBACK);
    check_context_works();
}

int main(void) {
    context = make_context(FLACUDA_BACKEND_CPU, 3);
    audio = make_audio(SIGNAL_CLICKS, CD, 4 * CPU_JOB_BYTES / SAMPLE_BYTES(CD), 1);
    test_cancel_before_a_call();
    test_cancel_in_mid_run();
    test_closed_pipe_is_no_signal();
    free(audio.values);
    flacuda_context_destroy(context);
    return 0;
}
