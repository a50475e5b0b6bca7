// Decodes clips into device memory. The GPU puts what it decodes there itself, and the host uploads
// the rest: the CPU back end's work, and any segment whose frames were guessed wrong.
#include <stdlib.h>

#include "api/coded_stream.h"
#include "api/errors.h"
#include "engine/context.h"
#include "gpu/clips.h"

struct device_batch {
    struct coded_batch batch;
    struct gpu_clips *clips;
};

static bool upload_segment(struct writer *writer, const struct segment *segment, uint64_t offset,
                           struct failure *failure) {
    (void)offset;
    if (segment->is_exported)
        return true;
    const struct coded_stream *self = OWNER_OF(writer, struct coded_stream, writer);
    const struct clip_layout *layout = &self->layout;
    const size_t plane_bytes = segment->samples * clip_sample_step(layout);
    uint8_t *copy = malloc(clip_plane_count(layout) * plane_bytes);
    if (!copy)
        return fail_out_of_memory(failure);
    const struct pcm_target host = pcm_target_at(layout, copy, segment->samples);
    const struct pcm_target device = clip_target(layout, &self->clip, segment->position);
    pcm_export(layout, segment->pcm.bytes, segment->samples, host);
    bool ok = true;
    for (uint32_t plane = 0; ok && plane < clip_plane_count(layout); plane++)
        ok = gpu_clips_upload(((struct device_batch *)self->batch)->clips, device.planes[plane],
                              host.planes[plane], plane_bytes, failure);
    free(copy);
    return ok;
}

static struct stream *open_clip(struct stream_list *list, size_t index) {
    struct coded_stream *self = coded_stream_open((struct coded_batch *)list, index);
    if (!self)
        return NULL;
    self->writer.write = upload_segment;
    self->stream.device_array = self->clip.pcm;
    self->stream.layout = &self->batch->request.layout;
    self->stream.plane_stride = self->clip.plane_stride;
    return coded_stream_share(self);
}

static void check_clips(struct device_batch *self) {
    for (size_t i = 0; i < self->batch.count; i++) {
        if (coded_batch_clip(&self->batch, i)->status != CLIP_PENDING)
            continue;
        const flacuda_coded_clip clip = coded_batch_copy_clip(&self->batch, i);
        const struct clip_source room = {clip.pcm, clip.capacity, clip.plane_stride};
        struct failure failure;
        if (!gpu_clips_check(self->clips, &room, &failure))
            coded_batch_fail_clip(&self->batch, i, &failure);
    }
}

// Zeros all of each clip that has yet to succeed. Before the run, that makes the padding: one fill
// of a whole array is quicker than a fill for the end of each row.
static bool zero_clips(struct device_batch *self, struct failure *failure) {
    const struct clip_layout *layout = &self->batch.request.layout;
    for (size_t i = 0; i < self->batch.count; i++) {
        if (!coded_batch_owes_zeros(&self->batch, i))
            continue;
        const flacuda_coded_clip clip = coded_batch_copy_clip(&self->batch, i);
        for (uint32_t plane = 0; clip.capacity && plane < clip_plane_count(layout); plane++)
            if (!gpu_clips_zero(self->clips, clip_target(layout, &clip, 0).planes[plane],
                                clip.capacity * clip_sample_step(layout), failure))
                return false;
    }
    return gpu_clips_finish_zeroing(self->clips, failure);
}

static bool decode(flacuda_context *context, struct device_batch *self, struct failure *failure) {
    check_clips(self);
    if (!zero_clips(self, failure))
        return false;
    self->batch.request.input.cancelled = engine_cancel_flag(context);
    self->batch.list.open = open_clip;
    const bool ran = engine_run(context, &self->batch.list, failure);
    return zero_clips(self, ran ? failure : &(struct failure){0}) && ran;
}

flacuda_status flacuda_decode_device_batch(flacuda_context *context, const flacuda_format *format,
                                           const flacuda_decode_settings *settings,
                                           flacuda_coded_clip *clips, size_t count,
                                           void *cuda_stream) {
    struct failure failure;
    struct device_batch self = {0};
    if (!coded_batch_init(&self.batch, context, clips, count, &failure) ||
        !coded_batch_ask(&self.batch, format, settings, &failure))
        return api_report(&failure);
    struct gpu *gpu = context_gpu(context, &failure);
    if (gpu)
        self.clips = gpu_clips_create(gpu, &self.batch.request.layout, cuda_stream, &failure);
    const bool ran = self.clips && decode(context, &self, &failure);
    gpu_clips_destroy(self.clips);
    return coded_batch_end(&self.batch, ran, &failure) ? FLACUDA_OK : api_report(&failure);
}
