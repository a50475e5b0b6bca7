// Clips in device memory. They are encoded and hashed where they lie, and their MD5s are put into
// the finished headers. Those that need the host are copied to it, and go the way of any other.
#include <stdlib.h>

#include "api/batch.h"
#include "engine/tuning.h"
#include "format/stream_header.h"
#include "gpu/clips.h"

static_assert((int)MAX_JOB_SEGMENTS <= (int)MAX_IMPORT_PIECES, "one launch imports a job");

// Clips are taken in rounds, which bounds their table. A round's hashes fill any GPU.
enum { ROUND_CLIPS = 1 << 16 };

// A GPU thread hashes about 128 times slower than all of a host's cores, so a clip that is longer
// than this share of its round would hold the round up. The upper limit keeps the kernel short
// enough for a display's watchdog, and for a cancel.
enum { LONG_CLIP_SHARE = 128 };
#define MIN_LONG_CLIP_BYTES (4 * MIB)
#define MAX_LONG_CLIP_BYTES (32 * MIB)

struct device_batch {
    struct batch batch;
    struct clip_layout layout;
    struct gpu_clips *clips;

    // The round. A clip that stays off the device has no samples in the table.
    struct track_list round;
    size_t first;
    struct device_clip *table;
};

static struct device_batch *batch_of_round(struct track_list *round) {
    return (struct device_batch *)((char *)round - offsetof(struct device_batch, round));
}

static flacuda_clip *round_clip(const struct device_batch *self, size_t index) {
    return batch_clip(&self->batch, self->first + index);
}

static bool is_on_device(const struct device_batch *self, size_t index) {
    return self->table[index].source.samples > 0;
}

static bool copy_samples(const struct device_batch *self, const struct clip_source *clip,
                         uint64_t position, size_t samples, uint8_t *pcm, struct failure *failure) {
    const struct pcm_layout *layout = &self->batch.recipe.layout;
    const uint32_t planes = layout->planar ? layout->format.channels : 1;
    const size_t step = layout->format.channels / planes * layout->value_bytes;
    const struct pcm_source device = pcm_source_at(layout, clip->pcm, clip->plane_stride, 0);
    if (self->layout.is_canonical)
        return gpu_clips_copy(self->clips, pcm, clip->pcm + position * step, samples * step,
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

static struct clip_source source_of(const flacuda_clip *clip) {
    return (struct clip_source){clip->pcm, clip->samples,
                                clip->plane_stride ? clip->plane_stride : clip->samples};
}

static bool read_from_device(struct track *track, uint64_t position, size_t samples, uint8_t *pcm,
                             size_t *got, struct failure *failure) {
    const struct clip_track *clip = (const struct clip_track *)track;
    const struct clip_source source = source_of(&clip->clip);
    *got = samples;
    return copy_samples((const struct device_batch *)clip->batch, &source, position, samples, pcm,
                        failure);
}

static struct track *open_on_host(struct track_list *round, size_t index) {
    struct device_batch *self = batch_of_round(round);
    struct track_list *all = &self->batch.list;
    return round_clip(self, index)->status == CLIP_PENDING ? all->open(all, self->first + index)
                                                           : NULL;
}

static struct track *open_on_device(struct track_list *round, size_t index) {
    struct track *track =
        is_on_device(batch_of_round(round), index) ? open_on_host(round, index) : NULL;
    if (track)
        track->md5 = false;
    return track;
}

static bool load_job(struct track_list *round, unsigned lane_index, struct gpu_lane *lane,
                     struct job *job, struct track *const *tracks, struct failure *failure) {
    struct device_batch *self = batch_of_round(round);
    uint32_t indices[MAX_JOB_SEGMENTS];
    for (uint32_t i = 0; i < job->segment_count; i++)
        indices[i] = (uint32_t)(((const struct clip_track *)tracks[i])->index - self->first);
    return gpu_clips_import(self->clips, lane_index, lane, job, indices, failure);
}

// Fills the table, and fails the clips that cannot be read. Returns the bytes of the others.
static uint64_t list_clips(struct device_batch *self) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < self->round.count; i++) {
        struct failure failure;
        flacuda_clip clip = {0};
        const bool imported =
            caller_import(&clip, sizeof clip, round_clip(self, i), "flacuda_clip", &failure);
        struct clip_source source = source_of(&clip);
        if (!imported || !gpu_clips_check(self->clips, &source, &failure)) {
            batch_fail_clip(&self->batch, self->first + i, &failure);
            source.samples = 0;
        }
        self->table[i] = (struct device_clip){.source = source, .first_misfit = NO_MISFIT};
        bytes += source.samples * SAMPLE_BYTES(self->layout.format);
    }
    return bytes;
}

// Returns whether any clip is left on the device.
static bool leave_long_clips_to_host(struct device_batch *self, uint64_t round_bytes) {
    const uint64_t share = GREATER(round_bytes / LONG_CLIP_SHARE, MIN_LONG_CLIP_BYTES);
    const uint64_t longest = LESSER(share, MAX_LONG_CLIP_BYTES) / SAMPLE_BYTES(self->layout.format);
    bool any_left = false;
    for (size_t i = 0; i < self->round.count; i++) {
        if (self->batch.recipe.settings.md5 && self->table[i].source.samples > longest)
            self->table[i].source.samples = 0;
        any_left |= is_on_device(self, i);
    }
    return any_left;
}

static void complete_clip(struct device_batch *self, size_t index) {
    const struct device_clip *entry = &self->table[index];
    if (entry->first_misfit == NO_MISFIT) {
        // Without a hash, these bytes are still zero.
        uint8_t *body = (uint8_t *)round_clip(self, index)->output + STREAMINFO_START;
        struct streaminfo info = streaminfo_load(body);
        memcpy(info.md5, entry->md5, sizeof info.md5);
        streaminfo_store(&info, body);
        return;
    }
    // Converting that one sample on the host gives the message.
    struct failure failure;
    uint8_t sample[FLAC_MAX_CHANNELS * sizeof(int32_t)];
    if (copy_samples(self, &entry->source, entry->first_misfit, 1, sample, &failure))
        fail(&failure, FLACUDA_ERROR_ARGUMENT, "the PCM changed while it was read");
    batch_fail_clip(&self->batch, self->first + index, &failure);
}

// If it fails, its clips are pending again: even those that were written lack their MD5.
static bool run_on_device(flacuda_context *context, struct device_batch *self,
                          struct failure *failure) {
    struct batch *batch = &self->batch;
    const uint32_t count = (uint32_t)self->round.count;
    const size_t first_failed = batch->first_failed;
    const struct failure first_failure = batch->first_failure;
    self->round.open = open_on_device;
    self->round.load = load_job;
    const bool ok =
        gpu_clips_begin(self->clips, self->table, count, batch->recipe.settings.md5, failure) &&
        engine_run(context, &self->round, failure) &&
        gpu_clips_end(self->clips, self->table, count, failure);
    if (!ok) {
        batch->first_failed = first_failed;
        batch->first_failure = first_failure;
    }
    for (size_t i = 0; i < count; i++) {
        flacuda_clip *clip = round_clip(self, i);
        if (is_on_device(self, i) && !ok) {
            clip->status = CLIP_PENDING;
            clip->output_bytes = 0;
        } else if (is_on_device(self, i) && clip->status == FLACUDA_OK) {
            complete_clip(self, i);
        }
    }
    return ok;
}

static bool run_on_host(flacuda_context *context, struct device_batch *self,
                        struct failure *failure) {
    // Usually none is left. Even an empty run notices a cancel.
    while (self->round.count > 0 && round_clip(self, self->round.count - 1)->status != CLIP_PENDING)
        self->round.count--;
    self->round.open = open_on_host;
    self->round.load = NULL;
    return engine_run(context, &self->round, failure);
}

static bool run_rounds(flacuda_context *context, struct device_batch *self,
                       struct failure *failure) {
    const size_t count = self->batch.list.count;
    bool use_device =
        engine_backend(context) != FLACUDA_BACKEND_CPU && !self->batch.recipe.settings.verify;
    do {
        self->round.count = LESSER(count - self->first, ROUND_CLIPS);
        const uint64_t bytes = list_clips(self);
        if (use_device && leave_long_clips_to_host(self, bytes) &&
            !run_on_device(context, self, failure)) {
            if (failure->status != FLACUDA_ERROR_DEVICE)
                return false;
            // From the host, `auto` can still use the CPU, and `cuda` needs less device memory.
            use_device = false;
        }
        if (!run_on_host(context, self, failure))
            return false;
        self->first += ROUND_CLIPS;
    } while (self->first < count);
    return true;
}

static bool prepare(flacuda_context *context, struct device_batch *self, void *cuda_stream,
                    struct failure *failure) {
    const struct pcm_layout *layout = &self->batch.recipe.layout;
    self->layout = (struct clip_layout){
        .format = layout->format,
        .value_bytes = layout->value_bytes,
        .is_float = layout->type == FLACUDA_SAMPLE_FLOAT32,
        .is_planar = layout->planar,
        .may_clip = layout->clip,
        .is_canonical = pcm_layout_is_canonical(layout),
    };
    self->batch.read = read_from_device;
    self->table = calloc(LESSER(self->batch.list.count + 1, ROUND_CLIPS), sizeof *self->table);
    if (!self->table)
        return fail_out_of_memory(failure);
    struct gpu *gpu =
        caller_require(context, "the context", failure) ? engine_gpu(context, failure) : NULL;
    if (gpu)
        self->clips = gpu_clips_create(gpu, &self->layout, cuda_stream, MAX_GPU_LANES,
                                       GPU_JOB_BYTES, failure);
    return self->clips != NULL;
}

flacuda_status flacuda_encode_device_batch(flacuda_context *context, const flacuda_format *format,
                                           const flacuda_settings *settings, flacuda_clip *clips,
                                           size_t count, void *cuda_stream) {
    struct failure failure;
    struct device_batch self = {.round.in_memory = true};
    if (!batch_init(&self.batch, format, settings, clips, count, &failure))
        return api_report(&failure);
    const bool ran =
        prepare(context, &self, cuda_stream, &failure) && run_rounds(context, &self, &failure);
    gpu_clips_destroy(self.clips);
    free(self.table);
    return batch_end(&self.batch, ran, &failure) ? FLACUDA_OK : api_report(&failure);
}
