// Clips in device memory. They are encoded and hashed where they lie. Those that need the host are
// copied to it as they are read, and go the way of any other.
#include <stdlib.h>
#include <string.h>

#include "api/encode_batch.h"
#include "api/errors.h"
#include "engine/context.h"
#include "gpu/clips.h"

static_assert((int)MAX_JOB_SEGMENTS <= (int)MAX_IMPORTED_SEGMENTS, "one launch imports a job");

// A GPU thread hashes about 128 times slower than all of a host's cores, so a clip that is longer
// than this share of its batch would hold the batch up. The upper limit keeps the kernel short
// enough for a display's watchdog, and for a cancel.
enum { LONG_CLIP_SHARE = 128 };
#define MIN_LONG_CLIP_BYTES (4 * MIB)
#define MAX_LONG_CLIP_BYTES (32 * MIB)

struct device_batch {
    struct batch batch;
    struct clip_layout layout;
    struct gpu_clips *clips;
    bool *is_on_device;        // for each clip
    struct device_clip *table; // for the hashes; a clip that goes through the host has no samples
    bool has_md5s;
};

static bool copy_samples(const struct device_batch *self, const flacuda_clip *clip,
                         uint64_t position, size_t samples, uint8_t *pcm, struct failure *failure) {
    const struct pcm_layout *layout = &self->batch.recipe.layout;
    const uint32_t planes = clip_plane_count(&self->layout);
    const size_t step = clip_sample_step(&self->layout);
    const struct pcm_source device = pcm_source_at(layout, clip->pcm, clip->plane_stride, 0);
    if (self->layout.is_canonical)
        return gpu_clips_copy(self->clips, pcm, device.planes[0] + position * step, samples * step,
                              failure);

    uint8_t *copy = malloc(planes * samples * step);
    if (!copy)
        return fail_out_of_memory(failure);
    bool ok = true;
    for (uint32_t plane = 0; ok && plane < planes; plane++)
        ok = gpu_clips_copy(self->clips, copy + plane * samples * step,
                            device.planes[plane] + position * step, samples * step, failure);
    const struct pcm_source host = pcm_source_at(layout, copy, samples, position);
    ok = ok && pcm_convert(layout, &host, position, samples, pcm, failure);
    free(copy);
    return ok;
}

static bool read_from_device(struct stream *stream, uint64_t position, size_t samples, uint8_t *pcm,
                             size_t *got, struct failure *failure) {
    const struct clip_stream *clip = (const struct clip_stream *)stream;
    *got = samples;
    return copy_samples((const struct device_batch *)clip->batch, &clip->clip, position, samples,
                        pcm, failure);
}

// The engine finishes such taps on one thread at a time.
static bool fetch_md5(struct tap *tap, struct failure *failure) {
    struct clip_stream *clip = OWNER_OF(tap, struct clip_stream, memory.md5.tap);
    struct device_batch *self = (struct device_batch *)clip->batch;
    self->has_md5s = self->has_md5s || gpu_clips_finish_hashing(self->clips, self->table,
                                                                self->batch.list.count, failure);
    memcpy(clip->memory.md5.digest, self->table[clip->index].md5, MD5_BYTES);
    return self->has_md5s;
}

static struct stream *open_clip(struct stream_list *list, size_t index) {
    struct device_batch *self = (struct device_batch *)list;
    struct clip_stream *clip = batch_open_clip(&self->batch, index);
    if (!clip)
        return NULL;
    struct stream *stream = &clip->memory.stream;
    stream->read = read_from_device;
    if (self->is_on_device[index]) {
        stream->pcm = (struct buffer){(uint8_t *)clip->clip.pcm, .on_device = true};
        stream->plane_stride = clip->clip.plane_stride;
        stream->layout = &self->layout;
        clip->memory.md5.tap = (struct tap){.finish = fetch_md5};
    }
    return stream;
}

// Fills the table, and fails the clips that cannot be read. Returns the bytes of the others.
static uint64_t list_clips(struct device_batch *self) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < self->batch.list.count; i++) {
        struct failure failure;
        flacuda_clip clip = {0};
        const bool imported = batch_import_clip(&self->batch, i, &clip, &failure);
        const struct clip_source source = {clip.pcm, clip.samples, clip.plane_stride};
        if (imported && gpu_clips_check(self->clips, &source, &failure))
            self->table[i].source = source;
        else
            batch_fail_clip(&self->batch, i, &failure);
        bytes += self->table[i].source.samples * SAMPLE_BYTES(self->layout.format);
    }
    return bytes;
}

// Returns whether any clip stays on the device.
static bool keep_on_device(struct device_batch *self, uint64_t longest) {
    bool any = false;
    for (size_t i = 0; i < self->batch.list.count; i++) {
        struct clip_source *source = &self->table[i].source;
        if (source->samples > longest)
            source->samples = 0;
        any |= self->is_on_device[i] = source->samples > 0;
    }
    return any;
}

static void choose_places(struct device_batch *self, flacuda_backend backend) {
    const flacuda_settings *settings = &self->batch.recipe.settings;
    const uint64_t share = GREATER(list_clips(self) / LONG_CLIP_SHARE, MIN_LONG_CLIP_BYTES);
    uint64_t longest = LESSER(share, MAX_LONG_CLIP_BYTES) / SAMPLE_BYTES(self->layout.format);
    if (backend == FLACUDA_BACKEND_CPU || settings->verify)
        longest = 0;
    else if (!settings->md5)
        longest = UINT64_MAX;
    // If the GPU has no room for the table, the host hashes. If it has failed, the copies say so.
    if (keep_on_device(self, longest) && settings->md5 &&
        !gpu_clips_start_hashing(self->clips, self->table, self->batch.list.count,
                                 &(struct failure){0}))
        keep_on_device(self, 0);
}

static bool prepare(flacuda_context *context, struct device_batch *self, void *cuda_stream,
                    struct failure *failure) {
    const struct pcm_layout *layout = &self->batch.recipe.layout;
    self->layout = (struct clip_layout){
        .format = layout->format,
        .value_bytes = layout->value_bytes,
        .is_float = layout->is_float,
        .is_planar = layout->planar,
        .may_clip = layout->clip,
        .is_canonical = pcm_layout_is_canonical(layout),
    };
    self->batch.list.open = open_clip;
    self->table = calloc(self->batch.list.count + 1, sizeof *self->table);
    self->is_on_device = calloc(self->batch.list.count + 1, sizeof *self->is_on_device);
    if (!self->table || !self->is_on_device)
        return fail_out_of_memory(failure);
    struct gpu *gpu =
        caller_require(context, "the context", failure) ? context_gpu(context, failure) : NULL;
    if (gpu)
        self->clips = gpu_clips_create(gpu, &self->layout, cuda_stream, failure);
    if (self->clips)
        choose_places(self, context->options.backend);
    return self->clips != NULL;
}

flacuda_status flacuda_encode_device_batch(flacuda_context *context, const flacuda_format *format,
                                           const flacuda_settings *settings, flacuda_clip *clips,
                                           size_t count, void *cuda_stream) {
    struct failure failure;
    struct device_batch self = {0};
    if (!batch_init(&self.batch, format, settings, clips, count, &failure))
        return api_report(&failure);
    const bool ran = prepare(context, &self, cuda_stream, &failure) &&
                     engine_run(context, &self.batch.list, &failure);
    gpu_clips_destroy(self.clips);
    free(self.table);
    free(self.is_on_device);
    return batch_end(&self.batch, ran, &failure) ? FLACUDA_OK : api_report(&failure);
}
