#include "api/coded_stream.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/queue.h"

static bool read_clip(struct stream *stream, uint64_t position, size_t samples, uint8_t *pcm,
                      size_t *got, struct failure *failure) {
    const struct clip_input *source = &((struct coded_stream *)stream)->source;
    return input_read(source->input, source->start + position, samples, pcm, got, failure);
}

static bool finish_clip(struct writer *writer, struct failure *failure) {
    return input_finish(OWNER_OF(writer, struct coded_stream, writer)->source.input, failure);
}

static void close_clip(struct stream *stream, const struct failure *failure) {
    struct coded_stream *self = (struct coded_stream *)stream;
    if (failure)
        coded_batch_fail_clip(self->batch, self->index, failure);
    else
        coded_batch_pass_clip(self->batch, self->index, self->source.samples);
    clip_input_close(&self->source);
    free(self);
}

static size_t held_bytes(const struct block_list *list) {
    size_t bytes = 0;
    for (size_t i = 0; i < list->count; i++)
        bytes += list->blocks[i].bytes;
    return bytes;
}

static bool make_stream(struct coded_stream *self, struct failure *failure) {
    struct clip_input *source = &self->source;
    if (!coded_batch_open_input(self->batch, self->index, source, failure))
        return false;
    const struct input_facts *facts = input_facts(source->input);
    if (!request_admit(&self->batch->request, facts->format, &self->layout, failure))
        return false;
    if (source->samples > self->clip.capacity)
        return fail(failure, FLACUDA_ERROR_SPACE,
                    "there are %" PRIu64 " samples, and the output has room for %" PRIu64,
                    source->samples, self->clip.capacity);
    self->writer = (struct writer){.in_any_order = true, .finish = finish_clip};
    self->stream = (struct stream){.format = facts->format,
                                   .samples = source->samples,
                                   .read = read_clip,
                                   .first_sample = source->start,
                                   .direction = TO_PCM,
                                   .taps = clip_input_take_tap(source),
                                   .writer = &self->writer,
                                   .held_bytes = held_bytes(&facts->blocks),
                                   .close = close_clip};
    return true;
}

struct coded_stream *coded_stream_open(struct coded_batch *batch, size_t index) {
    if (coded_batch_clip(batch, index)->status != CLIP_PENDING)
        return NULL;
    struct failure failure;
    struct coded_stream *self = calloc(1, sizeof *self);
    if (!self) {
        fail_out_of_memory(&failure);
        coded_batch_fail_clip(batch, index, &failure);
        return NULL;
    }
    self->batch = batch;
    self->index = index;
    self->clip = coded_batch_copy_clip(batch, index);
    if (make_stream(self, &failure))
        return self;
    close_clip(&self->stream, &failure);
    return NULL;
}

struct stream *coded_stream_share(struct coded_stream *self) {
    const struct clip_input *source = &self->source;
    struct failure failure;
    if (!source->samples ||
        input_share_frames(source->input, source->start, &self->stream.frames, &failure))
        return &self->stream;
    close_clip(&self->stream, &failure);
    return NULL;
}
