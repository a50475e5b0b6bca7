#include "api/coded_batch.h"

#include <stdio.h>

#include "base/caller.h"

flacuda_coded_clip *coded_batch_clip(const struct coded_batch *batch, size_t index) {
    return (flacuda_coded_clip *)caller_element(batch->clips, index);
}

flacuda_coded_clip coded_batch_copy_clip(const struct coded_batch *batch, size_t index) {
    flacuda_coded_clip clip = {0};
    caller_copy(&clip, sizeof clip, coded_batch_clip(batch, index));
    if (!clip.plane_stride)
        clip.plane_stride = clip.capacity;
    return clip;
}

void coded_batch_pass_clip(struct coded_batch *batch, size_t index, uint64_t samples) {
    coded_batch_clip(batch, index)->output_samples = samples;
    coded_batch_clip(batch, index)->status = FLACUDA_OK;
}

void coded_batch_fail_clip(struct coded_batch *batch, size_t index, const struct failure *failure) {
    flacuda_coded_clip *clip = coded_batch_clip(batch, index);
    clip->status = failure->status;
    if (clip->message)
        snprintf(clip->message, clip->message_capacity, "%s", failure->message);
    first_failure_offer(&batch->first_failure, index, failure);
}

bool coded_batch_owes_zeros(const struct coded_batch *batch, size_t index) {
    const flacuda_status status = coded_batch_clip(batch, index)->status;
    return status != FLACUDA_OK && status != FLACUDA_ERROR_ARGUMENT;
}

bool coded_batch_init(struct coded_batch *batch, const flacuda_context *context,
                      flacuda_coded_clip *clips, size_t count, struct failure *failure) {
    static const char TYPE_NAME[] = "flacuda_coded_clip";
    *batch = (struct coded_batch){.list = {.count = count, .in_memory = true},
                                  .clips = clips,
                                  .count = count,
                                  .first_failure = NO_FAILURE_YET};
    // The first clip's size is the stride, so it must be sound before any other is touched.
    if (count && (!caller_require(clips, "the array of clips", failure) ||
                  !caller_check_size(sizeof *clips, clips, TYPE_NAME, failure)))
        return false;
    for (size_t i = 0; i < count; i++) {
        flacuda_coded_clip *clip = coded_batch_clip(batch, i), copy;
        clip->status = CLIP_PENDING;
        clip->output_samples = clip->sample_rate = clip->channels = clip->bits_per_sample = 0;
        batch->list.in_memory &= !clip->path;
        if (!caller_import(&copy, sizeof copy, clip, TYPE_NAME, failure))
            coded_batch_fail_clip(batch, i, failure);
    }
    return caller_require(context, "the context", failure) ||
           coded_batch_end(batch, false, failure);
}

static bool check_output(const struct clip_layout *layout, const flacuda_coded_clip *clip,
                         struct failure *failure) {
    if (GREATER(clip->capacity, clip->plane_stride) > SIZE_MAX / FLAC_MAX_CHANNELS / sizeof(double))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "the capacity is more than any memory holds");
    if (layout->is_planar && clip->plane_stride < clip->capacity)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "plane_stride is less than the capacity");
    return !clip->capacity || caller_require(clip->pcm, "the PCM", failure);
}

bool coded_batch_ask(struct coded_batch *batch, const flacuda_format *format,
                     const flacuda_decode_settings *settings, struct failure *failure) {
    const struct clip_layout *layout = &batch->request.layout;
    if (!request_import(&batch->request, format, settings, failure))
        return coded_batch_end(batch, false, failure);
    if (!layout->format.channels) {
        fail(failure, FLACUDA_ERROR_ARGUMENT, "the format must give the output's channels");
        return coded_batch_end(batch, false, failure);
    }
    for (size_t i = 0; i < batch->count; i++) {
        if (coded_batch_clip(batch, i)->status != CLIP_PENDING)
            continue;
        const flacuda_coded_clip clip = coded_batch_copy_clip(batch, i);
        if (!check_output(layout, &clip, failure))
            coded_batch_fail_clip(batch, i, failure);
    }
    return true;
}

bool coded_batch_open_input(struct coded_batch *batch, size_t index, struct clip_input *source,
                            struct failure *failure) {
    flacuda_coded_clip *clip = coded_batch_clip(batch, index);
    const bool ok = clip_input_open(source, clip, &batch->request.input, failure);
    if (source->input) {
        const struct audio_format format = input_facts(source->input)->format;
        clip->sample_rate = format.sample_rate;
        clip->channels = format.channels;
        clip->bits_per_sample = format.bits;
    }
    return ok;
}

bool coded_batch_end(struct coded_batch *batch, bool ran, struct failure *failure) {
    for (size_t i = 0; !ran && i < batch->count; i++)
        if (coded_batch_clip(batch, i)->status == CLIP_PENDING)
            coded_batch_fail_clip(batch, i, failure);
    return ran && first_failure_check(&batch->first_failure, batch->count, failure);
}
