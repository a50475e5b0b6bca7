// Finds the formats and lengths of clips, so that a caller can make room for them.
#include "api/coded_batch.h"
#include "api/errors.h"

// Measuring one clip takes less time than waking a thread does.
enum { CLIPS_PER_TASK = 32 };

static void measure_clip(struct coded_batch *batch, size_t index) {
    struct clip_input source = {0};
    struct failure failure;
    if (coded_batch_open_input(batch, index, &source, &failure))
        coded_batch_pass_clip(batch, index, source.samples);
    else
        coded_batch_fail_clip(batch, index, &failure);
    clip_input_close(&source);
}

// It leaves the engine nothing else to do.
static struct stream *measure_clips(struct stream_list *list, size_t task) {
    struct coded_batch *batch = (struct coded_batch *)list;
    const size_t first = task * CLIPS_PER_TASK, end = LESSER(first + CLIPS_PER_TASK, batch->count);
    for (size_t i = first; i < end; i++)
        if (coded_batch_clip(batch, i)->status == CLIP_PENDING)
            measure_clip(batch, i);
    return NULL;
}

static bool measure_all(flacuda_context *context, struct coded_batch *batch,
                        struct failure *failure) {
    if (batch->count <= CLIPS_PER_TASK) {
        measure_clips(&batch->list, 0);
        return true;
    }
    batch->request.input.cancelled = engine_cancel_flag(context);
    batch->list.count = DIVIDE_UP(batch->count, CLIPS_PER_TASK);
    batch->list.open = measure_clips;
    return engine_run(context, &batch->list, failure);
}

flacuda_status flacuda_measure_batch(flacuda_context *context,
                                     const flacuda_decode_settings *settings,
                                     flacuda_coded_clip *clips, size_t count) {
    struct failure failure;
    struct coded_batch batch;
    if (!coded_batch_init(&batch, context, clips, count, &failure))
        return api_report(&failure);
    const bool ran = request_import_settings(&batch.request, settings, &failure) &&
                     measure_all(context, &batch, &failure);
    return coded_batch_end(&batch, ran, &failure) ? FLACUDA_OK : api_report(&failure);
}
