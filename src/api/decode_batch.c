// Decodes clips into host memory: by the engine, or on the calling thread if there is little to do.
#include <stdlib.h>

#include "api/coded_stream.h"
#include "api/errors.h"
#include "base/caller.h"
#include "engine/context.h"

// What a small batch has room for, at most: ten seconds of stereo at 48 kHz.
enum { SMALL_BATCH_VALUES = 1 << 20, SMALL_BATCH_CLIPS = 32 };

static void zero_from(const struct clip_layout *layout, const flacuda_coded_clip *clip,
                      uint64_t position) {
    if (position < clip->capacity)
        pcm_export_zeros(layout, clip->capacity - position, clip_target(layout, clip, position));
}

static struct coded_stream *open_and_pad(struct coded_batch *batch, size_t index) {
    struct coded_stream *self = coded_stream_open(batch, index);
    if (self)
        zero_from(&self->layout, &self->clip, self->stream.samples);
    return self;
}

// ---- By the engine ----

static bool write_segment(struct writer *writer, const struct segment *segment, uint64_t offset,
                          struct failure *failure) {
    (void)offset, (void)failure;
    const struct coded_stream *self = OWNER_OF(writer, struct coded_stream, writer);
    pcm_export(&self->layout, segment->pcm.bytes, segment->samples,
               clip_target(&self->layout, &self->clip, segment->position));
    return true;
}

static struct stream *open_clip(struct stream_list *list, size_t index) {
    struct coded_stream *self = open_and_pad((struct coded_batch *)list, index);
    if (!self)
        return NULL;
    self->writer.write = write_segment;
    return coded_stream_share(self);
}

static bool decode_by_engine(flacuda_context *context, struct coded_batch *batch,
                             struct failure *failure) {
    batch->request.input.cancelled = engine_cancel_flag(context);
    batch->list.open = open_clip;
    return engine_run(context, &batch->list, failure);
}

// ---- On the calling thread ----

static bool is_small(const struct coded_batch *batch) {
    if (batch->count > SMALL_BATCH_CLIPS)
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

static bool decode_whole(struct coded_stream *self, struct failure *failure) {
    struct stream *stream = &self->stream;
    if (!stream->samples)
        return true;
    if (self->layout.is_canonical)
        return read_and_tap(stream, self->clip.pcm, failure);
    uint8_t *pcm = malloc(stream->samples * SAMPLE_BYTES(stream->format));
    const bool ok = pcm ? read_and_tap(stream, pcm, failure) : fail_out_of_memory(failure);
    if (ok)
        pcm_export(&self->layout, pcm, stream->samples, clip_target(&self->layout, &self->clip, 0));
    free(pcm);
    return ok;
}

// It takes the context only at the end, to count its work, so that threads can do this at once.
static bool decode_here(flacuda_context *context, struct coded_batch *batch,
                        struct failure *failure) {
    uint64_t pcm_bytes = 0;
    for (size_t i = 0; i < batch->count; i++) {
        struct coded_stream *self = open_and_pad(batch, i);
        if (!self)
            continue;
        struct stream *stream = &self->stream;
        pcm_bytes += stream->samples * SAMPLE_BYTES(stream->format);
        const bool ok = decode_whole(self, failure) && stream_finish(stream, failure);
        stream->close(stream, ok ? NULL : failure);
    }
    if (!context_begin_call(context, failure))
        return false;
    context->cpu_pcm_bytes += pcm_bytes;
    return context_end_call(context, true, failure);
}

// ---- The calls ----

static void zero_failed_clips(const struct coded_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        if (coded_batch_owes_zeros(batch, i)) {
            const flacuda_coded_clip clip = coded_batch_copy_clip(batch, i);
            zero_from(&batch->request.layout, &clip, 0);
        }
    }
}

flacuda_status flacuda_decode_batch(flacuda_context *context, const flacuda_format *format,
                                    const flacuda_decode_settings *settings,
                                    flacuda_coded_clip *clips, size_t count) {
    struct failure failure;
    struct coded_batch batch;
    if (!coded_batch_init(&batch, context, clips, count, &failure) ||
        !coded_batch_ask(&batch, format, settings, &failure))
        return api_report(&failure);
    const bool ran = is_small(&batch) && context->options.backend != FLACUDA_BACKEND_CUDA
                         ? decode_here(context, &batch, &failure)
                         : decode_by_engine(context, &batch, &failure);
    zero_failed_clips(&batch);
    return coded_batch_end(&batch, ran, &failure) ? FLACUDA_OK : api_report(&failure);
}

flacuda_status flacuda_decode_buffer(flacuda_context *context, const flacuda_format *format,
                                     const flacuda_decode_settings *settings, const void *flac,
                                     size_t flac_bytes, void *pcm, uint64_t capacity,
                                     uint64_t *samples) {
    struct failure failure;
    if (!caller_require(samples, "samples", &failure))
        return api_report(&failure);
    flacuda_coded_clip clip = {.size = sizeof clip,
                               .flac = flac,
                               .flac_bytes = flac_bytes,
                               .pcm = pcm,
                               .capacity = capacity};
    const flacuda_status status = flacuda_decode_batch(context, format, settings, &clip, 1);
    *samples = clip.output_samples;
    return status;
}
