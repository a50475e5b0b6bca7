// Decodes clips into host memory: by the engine, or on the calling thread if there is little to do.
#include "api/coded_stream.h"
#include "api/errors.h"
#include "api/small_batch.h"
#include "base/caller.h"
#include "base/queue.h"

static bool write_segment(struct writer *writer, const struct segment *segment, uint64_t offset,
                          struct failure *failure) {
    (void)offset, (void)failure;
    const struct coded_stream *self = OWNER_OF(writer, struct coded_stream, writer);
    pcm_export(&self->layout, segment->pcm.bytes, segment->samples,
               clip_target(&self->layout, &self->clip, segment->position));
    return true;
}

static struct stream *open_clip(struct stream_list *list, size_t index) {
    struct coded_stream *self = coded_stream_open((struct coded_batch *)list, index);
    if (!self)
        return NULL;
    clip_zero_from(&self->layout, &self->clip, self->stream.samples);
    self->writer.write = write_segment;
    return coded_stream_share(self);
}

static bool decode_by_engine(flacuda_context *context, struct coded_batch *batch,
                             struct failure *failure) {
    batch->request.input.cancelled = engine_cancel_flag(context);
    batch->list.open = open_clip;
    return engine_run(context, &batch->list, failure);
}

static void zero_failed_clips(const struct coded_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        if (coded_batch_owes_zeros(batch, i)) {
            const flacuda_coded_clip clip = coded_batch_copy_clip(batch, i);
            clip_zero_from(&batch->request.layout, &clip, 0);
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
    const bool ran = batch_is_small(context, &batch) ? small_batch_decode(context, &batch, &failure)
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
