#include "api/batch.h"

#include <stdlib.h>

#include "engine/stream.h"

flacuda_clip *batch_clip(const struct batch *batch, size_t index) {
    return (flacuda_clip *)caller_element(batch->clips, index);
}

static bool read_clip(struct track *track, uint64_t position, size_t samples, uint8_t *pcm,
                      size_t *got, struct failure *failure) {
    const struct clip_track *self = (const struct clip_track *)track;
    const struct pcm_layout *layout = &self->batch->recipe.layout;
    const struct pcm_source source =
        pcm_source_at(layout, self->clip.pcm, self->clip.plane_stride, 0);
    *got = samples;
    return pcm_convert(layout, &source, position, samples, pcm, failure);
}

static bool write_clip(struct track *track, uint64_t offset, const void *bytes, size_t count,
                       struct failure *failure) {
    const flacuda_clip *clip = &((const struct clip_track *)track)->clip;
    if (offset + count > clip->output_capacity)
        return fail(failure, FLACUDA_ERROR_SPACE,
                    "the output does not fit in %zu bytes; flacuda_encode_bound() gives enough",
                    clip->output_capacity);
    memcpy((uint8_t *)clip->output + offset, bytes, count);
    return true;
}

void batch_fail_clip(struct batch *batch, size_t index, const struct failure *failure) {
    batch_clip(batch, index)->status = failure->status;
    batch_clip(batch, index)->output_bytes = 0;
    lock_take(&batch->lock);
    if (index < batch->first_failed) {
        batch->first_failed = index;
        batch->first_failure = *failure;
    }
    lock_release(&batch->lock);
}

static void close_clip(struct track *track, const struct track_summary *summary,
                       const struct failure *failure) {
    struct clip_track *self = (struct clip_track *)track;
    if (summary) {
        flacuda_clip *clip = batch_clip(self->batch, self->index);
        clip->output_bytes = summary->output_bytes;
        clip->status = FLACUDA_OK;
    } else {
        batch_fail_clip(self->batch, self->index, failure);
    }
    memory_track_free(&self->memory);
    free(self);
}

static bool import_clip(struct clip_track *self, struct failure *failure) {
    const struct batch *batch = self->batch;
    flacuda_clip *clip = &self->clip;
    if (!caller_import(clip, sizeof *clip, batch_clip(batch, self->index), "flacuda_clip",
                       failure) ||
        !caller_check_unset(clip->reserved, "flacuda_clip", failure) ||
        (clip->samples && !caller_require(clip->pcm, "the PCM", failure)) ||
        !caller_require(clip->output, "the output", failure) ||
        !stream_check_length(&batch->recipe.plan, clip->samples, failure))
        return false;
    if (!clip->plane_stride)
        clip->plane_stride = clip->samples;
    return memory_track_init(&self->memory, &batch->recipe, clip->metadata, clip->samples, failure);
}

static struct track *open_clip(struct track_list *list, size_t index) {
    struct batch *batch = (struct batch *)list;
    struct failure failure;
    struct clip_track *self = calloc(1, sizeof *self);
    if (!self) {
        fail_out_of_memory(&failure);
        batch_fail_clip(batch, index, &failure);
        return NULL;
    }
    self->batch = batch;
    self->index = index;
    struct track *track = &self->memory.track;
    if (!import_clip(self, &failure)) {
        close_clip(track, NULL, &failure);
        return NULL;
    }
    track->read = batch->read;
    track->parallel_writes = true;
    track->write = write_clip;
    track->close = close_clip;
    return track;
}

bool batch_init(struct batch *batch, const flacuda_format *format, const flacuda_settings *settings,
                flacuda_clip *clips, size_t count, struct failure *failure) {
    *batch = (struct batch){
        .list = {.count = count, .in_memory = true, .open = open_clip},
        .clips = clips,
        .first_failed = count,
        .read = read_clip,
        .lock = LOCK_INITIALIZER,
    };
    // The first clip's size is the stride, so it must be sound before any other is touched.
    if (count && (!caller_require(clips, "the array of clips", failure) ||
                  !caller_check_size(sizeof *clips, clips, "flacuda_clip", failure)))
        return false;
    for (size_t i = 0; i < count; i++) {
        batch_clip(batch, i)->status = CLIP_PENDING;
        batch_clip(batch, i)->output_bytes = 0;
    }
    return recipe_import(&batch->recipe, format, settings, failure) ||
           batch_end(batch, false, failure);
}

bool batch_end(struct batch *batch, bool ran, struct failure *failure) {
    const size_t count = batch->list.count;
    if (!ran) {
        for (size_t i = 0; i < count; i++)
            if (batch_clip(batch, i)->status == CLIP_PENDING)
                batch_clip(batch, i)->status = failure->status;
        return false;
    }
    if (batch->first_failed == count)
        return true;
    const struct failure *first = &batch->first_failure;
    if (count == 1)
        return fail(failure, first->status, "%s", first->message);
    return fail(failure, first->status, "clip %zu: %s", batch->first_failed, first->message);
}

flacuda_status flacuda_encode_batch(flacuda_context *context, const flacuda_format *format,
                                    const flacuda_settings *settings, flacuda_clip *clips,
                                    size_t count) {
    struct failure failure;
    struct batch batch;
    if (!batch_init(&batch, format, settings, clips, count, &failure))
        return api_report(&failure);
    const bool ran = engine_run(context, &batch.list, &failure);
    return batch_end(&batch, ran, &failure) ? FLACUDA_OK : api_report(&failure);
}

flacuda_status flacuda_encode_buffer(flacuda_context *context, const flacuda_format *format,
                                     const flacuda_settings *settings,
                                     const flacuda_metadata *metadata, const void *pcm,
                                     uint64_t samples, void *output, size_t output_capacity,
                                     size_t *output_bytes) {
    struct failure failure;
    if (!caller_require(output_bytes, "output_bytes", &failure))
        return api_report(&failure);
    flacuda_clip clip = {.size = sizeof clip,
                         .pcm = pcm,
                         .samples = samples,
                         .metadata = metadata,
                         .output = output,
                         .output_capacity = output_capacity};
    const flacuda_status status = flacuda_encode_batch(context, format, settings, &clip, 1);
    *output_bytes = clip.output_bytes;
    return status;
}

flacuda_status flacuda_encode_bound(const flacuda_format *format, const flacuda_settings *settings,
                                    const flacuda_metadata *metadata, uint64_t samples,
                                    size_t *bytes) {
    struct failure failure;
    if (!caller_require(bytes, "bytes", &failure))
        return api_report(&failure);
    *bytes = 0;
    struct recipe recipe;
    struct memory_track memory = {0};
    struct stream stream;
    const bool ok = recipe_import(&recipe, format, settings, &failure) &&
                    stream_check_length(&recipe.plan, samples, &failure) &&
                    memory_track_init(&memory, &recipe, metadata, samples, &failure) &&
                    stream_init(&stream, &memory.track, &failure);
    if (ok) {
        *bytes = stream.header_bytes + plan_max_bytes(&recipe.plan, samples);
        stream_free(&stream);
    }
    memory_track_free(&memory);
    return ok ? FLACUDA_OK : api_report(&failure);
}
