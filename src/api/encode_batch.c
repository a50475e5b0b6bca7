#include "api/encode_batch.h"

#include <stdlib.h>
#include <string.h>

#include "api/errors.h"

flacuda_clip *batch_clip(const struct batch *batch, size_t index) {
    return (flacuda_clip *)caller_element(batch->clips, index);
}

static bool read_clip(struct stream *stream, uint64_t position, size_t samples, uint8_t *pcm,
                      size_t *got, struct failure *failure) {
    const struct clip_stream *self = (const struct clip_stream *)stream;
    const struct pcm_layout *layout = &self->batch->recipe.layout;
    const struct pcm_source source =
        pcm_source_at(layout, self->clip.pcm, self->clip.plane_stride, 0);
    *got = samples;
    return pcm_convert(layout, &source, position, samples, pcm, failure);
}

static bool write_clip(void *user, uint64_t offset, const void *bytes, size_t count,
                       struct failure *failure) {
    const flacuda_clip *clip = user;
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
    first_failure_offer(&batch->first_failure, index, failure);
}

static void close_clip(struct stream *stream, const struct failure *failure) {
    struct clip_stream *self = (struct clip_stream *)stream;
    if (failure) {
        batch_fail_clip(self->batch, self->index, failure);
    } else {
        flacuda_clip *clip = batch_clip(self->batch, self->index);
        clip->output_bytes = flac_writer_bytes(&self->memory.flac);
        clip->status = FLACUDA_OK;
    }
    memory_stream_free(&self->memory);
    free(self);
}

bool batch_import_clip(const struct batch *batch, size_t index, flacuda_clip *clip,
                       struct failure *failure) {
    if (!caller_import(clip, sizeof *clip, batch_clip(batch, index), "flacuda_clip", failure))
        return false;
    if (!clip->plane_stride)
        clip->plane_stride = clip->samples;
    return caller_check_unset(clip->reserved, "flacuda_clip", failure);
}

// A clip's length is known, so the value that stands for an unknown one is merely too long.
static bool check_length(const struct recipe *recipe, uint64_t samples, struct failure *failure) {
    const struct streaminfo info = plan_streaminfo(&recipe->plan);
    return streaminfo_check_length(&info, samples, failure);
}

static bool make_stream(struct clip_stream *self, struct failure *failure) {
    const struct recipe *recipe = &self->batch->recipe;
    flacuda_clip *clip = &self->clip;
    const struct sink sink = {write_clip, clip, .seekable = true, .in_any_order = true};
    return batch_import_clip(self->batch, self->index, clip, failure) &&
           (!clip->samples || caller_require(clip->pcm, "the PCM", failure)) &&
           caller_require(clip->output, "the output", failure) &&
           check_length(recipe, clip->samples, failure) &&
           memory_stream_init(&self->memory, recipe, clip->metadata, clip->samples, sink, failure);
}

struct clip_stream *batch_open_clip(struct batch *batch, size_t index) {
    if (batch_clip(batch, index)->status != CLIP_PENDING)
        return NULL;
    struct failure failure;
    struct clip_stream *self = calloc(1, sizeof *self);
    if (!self) {
        fail_out_of_memory(&failure);
        batch_fail_clip(batch, index, &failure);
        return NULL;
    }
    self->batch = batch;
    self->index = index;
    if (!make_stream(self, &failure)) {
        close_clip(&self->memory.stream, &failure);
        return NULL;
    }
    self->memory.stream.read = read_clip;
    self->memory.stream.close = close_clip;
    return self;
}

static struct stream *open_clip(struct stream_list *list, size_t index) {
    return (struct stream *)batch_open_clip((struct batch *)list, index);
}

bool batch_init(struct batch *batch, const flacuda_format *format, const flacuda_settings *settings,
                flacuda_clip *clips, size_t count, struct failure *failure) {
    *batch = (struct batch){
        .list = {.count = count, .in_memory = true, .open = open_clip},
        .clips = clips,
        .first_failure = NO_FAILURE_YET,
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
    return first_failure_check(&batch->first_failure, count, failure);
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
    struct memory_stream memory = {0};
    const struct sink nowhere = {.seekable = true};
    const bool ok = recipe_import(&recipe, format, settings, &failure) &&
                    check_length(&recipe, samples, &failure) &&
                    memory_stream_init(&memory, &recipe, metadata, samples, nowhere, &failure);
    if (ok)
        *bytes = memory.flac.header_bytes + plan_max_bytes(&recipe.plan, samples);
    memory_stream_free(&memory);
    return ok ? FLACUDA_OK : api_report(&failure);
}
