// The streaming decoder keeps a buffer of canonical PCM, which it fills with whole blocks: many at
// once if the source can seek, and otherwise only the one that the caller is waiting for.
#include <inttypes.h>
#include <stdlib.h>

#include "api/errors.h"
#include "api/info.h"
#include "api/request.h"
#include "base/caller.h"
#include "container/input.h"
#include "pcm/export.h"

enum { BUFFER_BYTES = 256 * 1024 }; // or one block, if that is larger

struct flacuda_decoder {
    flacuda_source source;
    uint64_t source_offset; // where its next read would be
    struct input *input;
    struct md5_tap *md5; // or NULL
    struct clip_layout layout;

    uint8_t *pcm;           // holds the samples from `start` to `end`
    size_t capacity, block; // in samples
    uint64_t start, end;
    bool is_at_end;      // no sample follows `end`
    bool expects_damage; // a long read has failed, so reads are of one block
    uint64_t position;   // of the caller's next sample

    struct failure failure; // once its status is set, every read repeats it
};

static bool check_callback(int result, const char *name, struct failure *failure) {
    return result == 0 || fail(failure, FLACUDA_ERROR_CALLBACK,
                               "the source's %s callback returned %d", name, result);
}

static bool call_source(void *user, uint64_t offset, void *bytes, size_t count, size_t *got,
                        struct failure *failure) {
    flacuda_decoder *decoder = user;
    const flacuda_source *source = &decoder->source;
    const bool seeks = source->seek && offset != decoder->source_offset;
    decoder->source_offset = UINT64_MAX; // unknown, if a callback fails
    *got = 0;
    if ((seeks && !check_callback(source->seek(source->user, offset), "seek", failure)) ||
        !check_callback(source->read(source->user, bytes, count, got), "read", failure))
        return false;
    if (*got > count)
        return fail(failure, FLACUDA_ERROR_CALLBACK,
                    "the source's read callback gave %zu bytes for room of %zu", *got, count);
    decoder->source_offset = offset + *got;
    return true;
}

static bool import_source(flacuda_source *ours, const flacuda_source *theirs,
                          struct failure *failure) {
    if (!caller_import(ours, sizeof *ours, theirs, "flacuda_source", failure))
        return false;
    if (!ours->read)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "a decoder needs a source that can read");
    if (ours->seek && (!ours->bytes || ours->bytes == SOURCE_UNKNOWN_SIZE))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "a source that can seek must give its size");
    return true;
}

static bool set_up(flacuda_decoder *decoder, const struct request *request,
                   struct failure *failure) {
    const uint64_t bytes = decoder->source.seek ? decoder->source.bytes : SOURCE_UNKNOWN_SIZE;
    decoder->input =
        input_open_flac(source_of_callback(call_source, decoder, bytes), &request->input, failure);
    if (!decoder->input)
        return false;
    const struct input_facts *facts = input_facts(decoder->input);
    if (!request_admit(request, facts->format, &decoder->layout, failure))
        return false;
    const size_t sample_bytes = SAMPLE_BYTES(facts->format);
    decoder->md5 = input_share_md5(decoder->input);
    decoder->block = GREATER(facts->flac.info.max_block, FLAC_MIN_BLOCK);
    decoder->capacity = GREATER(BUFFER_BYTES / sample_bytes / decoder->block, 1) * decoder->block;
    decoder->pcm = malloc(decoder->capacity * sample_bytes);
    return decoder->pcm || fail_out_of_memory(failure);
}

flacuda_status flacuda_decoder_open(const flacuda_format *format,
                                    const flacuda_decode_settings *settings,
                                    const flacuda_source *source, flacuda_decoder **decoder) {
    struct failure failure;
    struct request request = {0};
    if (!caller_require(decoder, "the place for the decoder", &failure))
        return api_report(&failure);
    *decoder = calloc(1, sizeof **decoder);
    if (!*decoder) {
        fail_out_of_memory(&failure);
        return api_report(&failure);
    }
    if (request_import(&request, format, settings, &failure) &&
        import_source(&(*decoder)->source, source, &failure) &&
        set_up(*decoder, &request, &failure))
        return FLACUDA_OK;
    flacuda_decoder_close(*decoder);
    *decoder = NULL;
    return api_report(&failure);
}

flacuda_status flacuda_decoder_get_info(flacuda_decoder *decoder, flacuda_info *info,
                                        flacuda_metadata **metadata) {
    struct failure failure;
    if (metadata)
        *metadata = NULL;
    const bool ok = caller_require(decoder, "the decoder", &failure) &&
                    info_export(input_facts(decoder->input), info, metadata, &failure);
    return ok ? FLACUDA_OK : api_report(&failure);
}

// Hashes whatever carries the MD5 on, so that going back does not spoil it.
static void hash_buffer(flacuda_decoder *decoder) {
    const size_t sample_bytes = SAMPLE_BYTES(decoder->layout.format);
    const uint64_t hashed = decoder->md5->state.bytes / sample_bytes;
    if (hashed < decoder->start || hashed >= decoder->end)
        return;
    struct tap *tap = &decoder->md5->tap;
    const struct view fresh = {decoder->pcm + (hashed - decoder->start) * sample_bytes,
                               (decoder->end - hashed) * sample_bytes};
    tap->take(&tap, &fresh, 1);
}

// Fills the buffer from the caller's position, to `span` samples from the start of its block.
static bool fill_buffer(flacuda_decoder *decoder, size_t span, struct failure *failure) {
    const uint64_t position = decoder->position;
    const size_t samples = span - position % decoder->block;
    size_t got;
    decoder->start = decoder->end = position;
    decoder->is_at_end = false;
    if (!input_read(decoder->input, position, samples, decoder->pcm, &got, failure))
        return false;
    decoder->end += got;
    decoder->is_at_end = got < samples || decoder->end == input_facts(decoder->input)->samples;
    if (decoder->md5)
        hash_buffer(decoder);
    return true;
}

// Damage further on must not cost the caller the blocks before it.
static bool refill(flacuda_decoder *decoder, struct failure *failure) {
    if (decoder->source.seek && !decoder->expects_damage) {
        if (fill_buffer(decoder, decoder->capacity, failure))
            return true;
        if (failure->status != FLACUDA_ERROR_INPUT && failure->status != FLACUDA_ERROR_UNSUPPORTED)
            return false;
        decoder->expects_damage = true;
    }
    return fill_buffer(decoder, decoder->block, failure);
}

static bool has_ended(const flacuda_decoder *decoder) {
    return decoder->is_at_end && decoder->position == decoder->end;
}

static bool read_samples(flacuda_decoder *decoder, struct pcm_target target, size_t samples,
                         size_t *count, struct failure *failure) {
    const struct clip_layout *layout = &decoder->layout;
    while (*count < samples && !has_ended(decoder)) {
        const uint64_t position = decoder->position;
        if ((position < decoder->start || position >= decoder->end) && !refill(decoder, failure))
            return false;
        const size_t now = (size_t)LESSER(samples - *count, decoder->end - position);
        pcm_export(layout,
                   decoder->pcm + (position - decoder->start) * SAMPLE_BYTES(layout->format), now,
                   pcm_target_after(layout, target, *count));
        decoder->position += now;
        *count += now;
    }
    return !has_ended(decoder) || input_finish(decoder->input, failure);
}

static flacuda_status read_into(flacuda_decoder *decoder, struct pcm_target target, size_t samples,
                                size_t *count) {
    struct failure failure;
    if (!decoder->failure.status && !read_samples(decoder, target, samples, count, &failure))
        decoder->failure = failure;
    return decoder->failure.status ? api_report(&decoder->failure) : FLACUDA_OK;
}

static bool begin_read(const flacuda_decoder *decoder, const void *pcm, size_t *count,
                       struct failure *failure) {
    if (!caller_require(count, "count", failure))
        return false;
    *count = 0;
    return caller_require(decoder, "the decoder", failure) &&
           caller_require(pcm, "the PCM", failure);
}

flacuda_status flacuda_decoder_read(flacuda_decoder *decoder, void *pcm, size_t samples,
                                    size_t *count) {
    struct failure failure;
    if (!begin_read(decoder, pcm, count, &failure))
        return api_report(&failure);
    return read_into(decoder, pcm_target_at(&decoder->layout, pcm, samples), samples, count);
}

static bool point_at_planes(const struct clip_layout *layout, void *const *planes,
                            struct pcm_target *target, struct failure *failure) {
    if (clip_sample_step(layout) != layout->value_bytes)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "flacuda_decoder_read_planes() needs a planar format");
    for (uint32_t plane = 0; plane < clip_plane_count(layout); plane++) {
        if (!caller_require(planes[plane], "a plane", failure))
            return false;
        target->planes[plane] = planes[plane];
    }
    return true;
}

flacuda_status flacuda_decoder_read_planes(flacuda_decoder *decoder, void *const *planes,
                                           size_t samples, size_t *count) {
    struct failure failure;
    struct pcm_target target = {0};
    if (!begin_read(decoder, planes, count, &failure) ||
        !point_at_planes(&decoder->layout, planes, &target, &failure))
        return api_report(&failure);
    return read_into(decoder, target, samples, count);
}

flacuda_status flacuda_decoder_seek(flacuda_decoder *decoder, uint64_t sample) {
    struct failure failure;
    if (!caller_require(decoder, "the decoder", &failure))
        return api_report(&failure);
    if (!decoder->source.seek && sample < decoder->position) {
        fail(&failure, FLACUDA_ERROR_ARGUMENT,
             "the source cannot seek, and so cannot go back to sample %" PRIu64, sample);
        return api_report(&failure);
    }
    const uint64_t length = LESSER(input_facts(decoder->input)->samples, FLAC_MAX_SAMPLES);
    decoder->position = LESSER(sample, length);
    decoder->expects_damage = false;
    decoder->failure.status = FLACUDA_OK;
    return FLACUDA_OK;
}

void flacuda_decoder_close(flacuda_decoder *decoder) {
    if (!decoder)
        return;
    input_close(decoder->input);
    free(decoder->pcm);
    free(decoder);
}
