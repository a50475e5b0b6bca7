// The streaming encoder gathers PCM until there is enough to share among the threads, then runs
// the engine over it. So nothing happens between calls, and a context serves any number of them.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/errors.h"
#include "api/memory_stream.h"
#include "engine/context.h"

struct flacuda_encoder {
    struct memory_stream memory;
    flacuda_context *context;
    struct pcm_layout layout;
    flacuda_sink sink;
    uint64_t bytes_written;

    // The stream's samples lie in three parts: encoded, waiting, and those of the running call.
    uint64_t encoded;
    uint8_t *waiting; // canonical
    size_t waiting_samples, waiting_limit;
    struct pcm_source incoming;

    struct failure failure; // once its status is set, every call repeats it
};

static bool read_samples(struct stream *stream, uint64_t position, size_t samples, uint8_t *pcm,
                         size_t *got, struct failure *failure) {
    const flacuda_encoder *encoder = (const flacuda_encoder *)stream;
    const size_t sample_bytes = SAMPLE_BYTES(encoder->layout.format);
    const uint64_t skipped = position - encoder->encoded;
    size_t copied = 0;
    if (skipped < encoder->waiting_samples) {
        copied = LESSER(samples, encoder->waiting_samples - skipped);
        memcpy(pcm, encoder->waiting + skipped * sample_bytes, copied * sample_bytes);
    }
    *got = samples;
    return pcm_convert(&encoder->layout, &encoder->incoming, position + copied, samples - copied,
                       pcm + copied * sample_bytes, failure);
}

static bool write_to_sink(void *user, uint64_t offset, const void *bytes, size_t count,
                          struct failure *failure) {
    flacuda_encoder *encoder = user;
    const flacuda_sink *sink = &encoder->sink;
    const bool appends = offset == encoder->bytes_written;
    const int result = appends ? sink->write(sink->user, bytes, count)
                               : sink->rewrite(sink->user, offset, bytes, count);
    if (result != 0)
        return fail(failure, FLACUDA_ERROR_CALLBACK, "the sink's %s callback returned %d",
                    appends ? "write" : "rewrite", result);
    if (appends)
        encoder->bytes_written += count;
    return true;
}

static size_t choose_waiting_limit(const struct recipe *recipe) {
    size_t limit = STREAM_BUFFER_BYTES / SAMPLE_BYTES(recipe->plan.format);
    if (recipe->settings.max_delay)
        limit = LESSER(limit, recipe->settings.max_delay);
    return GREATER(limit / recipe->plan.span, 1) * recipe->plan.span;
}

static bool set_up(flacuda_encoder *encoder, const struct recipe *recipe,
                   const flacuda_metadata *metadata, uint64_t samples, const flacuda_sink *sink) {
    struct failure *failure = &encoder->failure;
    if (!caller_import(&encoder->sink, sizeof encoder->sink, sink, "flacuda_sink", failure))
        return false;
    const struct sink ours = {write_to_sink, encoder, .seekable = encoder->sink.rewrite != NULL};
    if (!memory_stream_init(&encoder->memory, recipe, metadata, samples, ours, failure))
        return false;
    if (!encoder->sink.write)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "an encoder needs a sink that can write");
    encoder->memory.stream.read = read_samples;
    encoder->layout = recipe->layout;
    encoder->waiting_limit = choose_waiting_limit(recipe);
    encoder->waiting = malloc(encoder->waiting_limit * SAMPLE_BYTES(recipe->plan.format));
    if (!encoder->waiting)
        return fail_out_of_memory(failure);
    if (!context_begin_call(encoder->context, failure))
        return false;
    const bool ok = flac_writer_write_header(&encoder->memory.flac, failure);
    return context_end_call(encoder->context, ok, failure);
}

flacuda_status flacuda_encoder_open(flacuda_context *context, const flacuda_format *format,
                                    const flacuda_settings *settings,
                                    const flacuda_metadata *metadata, uint64_t samples,
                                    const flacuda_sink *sink, flacuda_encoder **encoder) {
    struct failure failure;
    struct recipe recipe;
    if (!caller_require(encoder, "the place for the encoder", &failure))
        return api_report(&failure);
    *encoder = NULL;
    if (!recipe_import(&recipe, format, settings, &failure))
        return api_report(&failure);
    flacuda_encoder *opened = calloc(1, sizeof *opened);
    if (!opened) {
        fail_out_of_memory(&failure);
        return api_report(&failure);
    }
    opened->context = context;
    if (!set_up(opened, &recipe, metadata, samples, sink)) {
        const flacuda_status status = api_report(&opened->failure);
        flacuda_encoder_close(opened);
        return status;
    }
    *encoder = opened;
    return FLACUDA_OK;
}

static uint64_t samples_taken(const flacuda_encoder *encoder) {
    return encoder->encoded + encoder->waiting_samples;
}

static bool encode_until(flacuda_encoder *encoder, uint64_t end) {
    if (!engine_run_part(encoder->context, &encoder->memory.stream, encoder->encoded, end,
                         &encoder->failure))
        return false;
    encoder->encoded = end;
    encoder->waiting_samples = 0;
    return true;
}

static bool take_incoming(flacuda_encoder *encoder, size_t samples) {
    const struct stream *stream = &encoder->memory.stream;
    struct failure *failure = &encoder->failure;
    if (samples > stream->samples - samples_taken(encoder))
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "more samples were written than the %" PRIu64 " announced", stream->samples);
    const uint64_t end = samples_taken(encoder) + samples;
    if (!streaminfo_check_length(&encoder->memory.flac.header.info, end, failure))
        return false;
    if (end - encoder->encoded >= encoder->waiting_limit &&
        !encode_until(encoder, end - end % stream->plan.span))
        return false;
    const uint64_t position = samples_taken(encoder);
    uint8_t *tail = encoder->waiting + encoder->waiting_samples * SAMPLE_BYTES(stream->plan.format);
    encoder->waiting_samples += end - position;
    return pcm_convert(&encoder->layout, &encoder->incoming, position, end - position, tail,
                       failure);
}

static bool finish(flacuda_encoder *encoder) {
    const uint64_t announced = encoder->memory.stream.samples, taken = samples_taken(encoder);
    if (announced != FLACUDA_UNKNOWN_LENGTH && taken != announced)
        return fail(&encoder->failure, FLACUDA_ERROR_ARGUMENT,
                    "only %" PRIu64 " of the %" PRIu64 " samples announced were written", taken,
                    announced);
    return encode_until(encoder, taken) &&
           stream_finish(&encoder->memory.stream, &encoder->failure);
}

static flacuda_status begin_call(flacuda_encoder *encoder) {
    struct failure failure;
    if (!caller_require(encoder, "the encoder", &failure))
        return api_report(&failure);
    if (encoder->failure.status != FLACUDA_OK ||
        !context_begin_call(encoder->context, &encoder->failure))
        return api_report(&encoder->failure);
    return FLACUDA_OK;
}

static flacuda_status end_call(flacuda_encoder *encoder, bool ok) {
    return context_end_call(encoder->context, ok, &encoder->failure)
               ? FLACUDA_OK
               : api_report(&encoder->failure);
}

flacuda_status flacuda_encoder_write(flacuda_encoder *encoder, const void *pcm, size_t samples) {
    const flacuda_status status = begin_call(encoder);
    if (status != FLACUDA_OK)
        return status;
    if (samples == 0)
        return end_call(encoder, true);
    if (!caller_require(pcm, "the PCM", &encoder->failure))
        return end_call(encoder, false);
    encoder->incoming = pcm_source_at(&encoder->layout, pcm, samples, samples_taken(encoder));
    return end_call(encoder, take_incoming(encoder, samples));
}

static bool point_at_planes(flacuda_encoder *encoder, const void *const *planes) {
    const struct pcm_layout *layout = &encoder->layout;
    if (!layout->planar && layout->format.channels > 1)
        return fail(&encoder->failure, FLACUDA_ERROR_ARGUMENT,
                    "flacuda_encoder_write_planes() needs a planar format");
    if (!caller_require(planes, "the array of planes", &encoder->failure))
        return false;
    encoder->incoming.position = samples_taken(encoder);
    for (uint32_t channel = 0; channel < layout->format.channels; channel++) {
        if (!caller_require(planes[channel], "a plane", &encoder->failure))
            return false;
        encoder->incoming.planes[channel] = planes[channel];
    }
    return true;
}

flacuda_status flacuda_encoder_write_planes(flacuda_encoder *encoder, const void *const *planes,
                                            size_t samples) {
    const flacuda_status status = begin_call(encoder);
    if (status != FLACUDA_OK)
        return status;
    return end_call(encoder, samples == 0 || (point_at_planes(encoder, planes) &&
                                              take_incoming(encoder, samples)));
}

flacuda_status flacuda_encoder_finish(flacuda_encoder *encoder) {
    flacuda_status status = begin_call(encoder);
    if (status == FLACUDA_OK)
        status = end_call(encoder, finish(encoder));
    if (status == FLACUDA_OK)
        fail(&encoder->failure, FLACUDA_ERROR_ARGUMENT, "the encoder has already finished");
    return status;
}

void flacuda_encoder_close(flacuda_encoder *encoder) {
    if (!encoder)
        return;
    memory_stream_free(&encoder->memory);
    free(encoder->waiting);
    free(encoder);
}
