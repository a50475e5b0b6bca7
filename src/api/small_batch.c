#include "api/small_batch.h"

#include "api/coded_stream.h"
#include "engine/context.h"

// What a small batch has room for, at most: ten seconds of stereo at 48 kHz.
enum { SMALL_BATCH_VALUES = 1 << 20, SMALL_BATCH_CLIPS = 32 };
#define MAX_KEPT_BYTES (8 * MIB)

bool batch_is_small(const flacuda_context *context, const struct coded_batch *batch) {
    if (batch->count > SMALL_BATCH_CLIPS || context->options.backend == FLACUDA_BACKEND_CUDA)
        return false;
    uint64_t samples = 0;
    for (size_t i = 0; i < batch->count; i++)
        samples += LESSER(coded_batch_clip(batch, i)->capacity, SMALL_BATCH_VALUES + 1);
    return samples * batch->request.layout.format.channels <= SMALL_BATCH_VALUES;
}

// `pcm` has room for the whole stream.
static bool read_and_tap(struct stream *stream, uint8_t *pcm, struct failure *failure) {
    size_t got;
    if (!stream->read(stream, 0, stream->samples, pcm, &got, failure))
        return false;
    if (got < stream->samples)
        return fail(failure, FLACUDA_ERROR_INPUT, "the audio ends before its stated length");
    const struct view all = {pcm, got * SAMPLE_BYTES(stream->format)};
    if (stream->taps)
        stream->taps->take(&stream->taps, &all, 1);
    return true;
}

static bool decode_clip(struct coded_stream *self, struct decode_workspace *workspace,
                        struct failure *failure) {
    struct stream *stream = &self->stream;
    clip_zero_from(&self->layout, &self->clip, stream->samples);
    if (!stream->samples)
        return true;
    if (self->layout.is_canonical)
        return read_and_tap(stream, self->clip.pcm, failure);
    if (!workspace_reserve_pcm(workspace, stream->samples * SAMPLE_BYTES(stream->format),
                               failure) ||
        !read_and_tap(stream, workspace->pcm, failure))
        return false;
    pcm_export(&self->layout, workspace->pcm, stream->samples,
               clip_target(&self->layout, &self->clip, 0));
    return true;
}

// Returns the bytes of PCM that it had.
static uint64_t decode_and_close(struct coded_stream *self, struct decode_workspace *workspace) {
    struct stream *stream = &self->stream;
    struct frame_reader *frames = input_frame_reader(self->source.input);
    const uint64_t pcm_bytes = stream->samples * SAMPLE_BYTES(stream->format);
    struct failure failure;
    workspace_swap(workspace, frames);
    const bool ok = decode_clip(self, workspace, &failure) && stream_finish(stream, &failure);
    workspace_swap(workspace, frames);
    stream->close(stream, ok ? NULL : &failure);
    return pcm_bytes;
}

// Returns the one that the context had.
static struct decode_workspace trade(flacuda_context *context, struct decode_workspace workspace) {
    lock_take(&context->lock);
    const struct decode_workspace kept = context->workspace;
    context->workspace = workspace;
    lock_release(&context->lock);
    return kept;
}

// It takes its turn only at the end, to count its work, so that threads can do this at once.
bool small_batch_decode(flacuda_context *context, struct coded_batch *batch,
                        struct failure *failure) {
    struct decode_workspace workspace = trade(context, (struct decode_workspace){0});
    uint64_t pcm_bytes = 0;
    for (size_t i = 0; i < batch->count; i++) {
        struct coded_stream *self = coded_stream_open(batch, i);
        pcm_bytes += self ? decode_and_close(self, &workspace) : 0;
    }
    if (workspace_bytes(&workspace) <= MAX_KEPT_BYTES)
        workspace = trade(context, workspace);
    workspace_free(&workspace);
    if (!context_begin_call(context, failure))
        return false;
    context->cpu_pcm_bytes += pcm_bytes;
    return context_end_call(context, true, failure);
}
