#include "round_trip.h"

#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "music.h"
#include "os/clock.h"

struct recording generate_recording(const char *name, uint32_t sample_rate, uint32_t channels,
                                    uint32_t bits, size_t samples) {
    const size_t count = samples * channels;
    struct recording recording = {
        .name = name,
        .format = {.size = sizeof recording.format,
                   .sample_rate = sample_rate,
                   .channels = channels,
                   .bits_per_sample = bits,
                   .sample_type = packed_type(bits)},
        .samples = samples,
        .pcm_bytes = count * packed_width(bits),
    };
    int32_t *values = resize(NULL, count * sizeof *values);
    generate_music(values, samples, channels);
    recording.pcm = resize(NULL, recording.pcm_bytes);
    pack_values(recording.pcm, values, count, bits);
    free(values);
    return recording;
}

void free_recording(struct recording *recording) {
    for (size_t level = 0; level < COUNT_OF(recording->references); level++)
        free(recording->references[level].flac);
    free(recording->pcm);
}

struct batch {
    flacuda_context *context;
    const struct recording *recording;
    flacuda_settings settings;
    size_t copies, flac_capacity;
    uint8_t *flac, *pcm; // room for each copy, one after another
    flacuda_clip *clips;
    flacuda_coded_clip *coded_clips;
};

// Touching the memory keeps its page faults out of the times.
static uint8_t *touched_memory(size_t bytes) {
    return memset(resize(NULL, bytes), 0x55, bytes);
}

static const char *encode(struct batch *batch, double *seconds) {
    const struct recording *recording = batch->recording;
    for (size_t i = 0; i < batch->copies; i++)
        batch->clips[i] = (flacuda_clip){.size = sizeof *batch->clips,
                                         .pcm = recording->pcm,
                                         .samples = recording->samples,
                                         .output = batch->flac + i * batch->flac_capacity,
                                         .output_capacity = batch->flac_capacity};
    const double start = clock_seconds();
    const flacuda_status status = flacuda_encode_batch(
        batch->context, &recording->format, &batch->settings, batch->clips, batch->copies);
    *seconds = clock_seconds() - start;
    return status == FLACUDA_OK ? NULL : flacuda_error_message();
}

static const char *decode(struct batch *batch, double *seconds) {
    const struct recording *recording = batch->recording;
    for (size_t i = 0; i < batch->copies; i++)
        batch->coded_clips[i] = (flacuda_coded_clip){.size = sizeof *batch->coded_clips,
                                                     .flac = batch->clips[i].output,
                                                     .flac_bytes = batch->clips[i].output_bytes,
                                                     .pcm = batch->pcm + i * recording->pcm_bytes,
                                                     .capacity = recording->samples};
    const double start = clock_seconds();
    const flacuda_status status = flacuda_decode_batch(batch->context, &recording->format, NULL,
                                                       batch->coded_clips, batch->copies);
    *seconds = clock_seconds() - start;
    return status == FLACUDA_OK ? NULL : flacuda_error_message();
}

static const char *compare_flac(const struct batch *batch, struct reference reference) {
    for (const flacuda_clip *clip = batch->clips; clip < batch->clips + batch->copies; clip++)
        if (clip->output_bytes != reference.bytes ||
            memcmp(clip->output, reference.flac, reference.bytes) != 0)
            return "the encoded bytes differ from the CPU's";
    return NULL;
}

static const char *compare_pcm(const struct batch *batch) {
    const struct recording *recording = batch->recording;
    for (size_t i = 0; i < batch->copies; i++)
        if (batch->coded_clips[i].output_samples != recording->samples ||
            memcmp(batch->coded_clips[i].pcm, recording->pcm, recording->pcm_bytes) != 0)
            return "the decoded audio differs from the input";
    return NULL;
}

static const char *run_batch(struct batch *batch, struct reference *reference,
                             struct timing *timing) {
    const char *fault = encode(batch, &timing->encoding);
    if (!fault && reference->flac)
        fault = compare_flac(batch, *reference);
    if (!fault)
        fault = decode(batch, &timing->decoding);
    if (!fault)
        fault = compare_pcm(batch);
    if (!fault && !reference->flac) {
        reference->bytes = batch->clips[0].output_bytes;
        reference->flac = memcpy(resize(NULL, reference->bytes), batch->flac, reference->bytes);
    }
    return fault;
}

const char *round_trip(flacuda_context *context, struct recording *recording, int level,
                       size_t copies, struct timing *timing) {
    struct batch batch = {.context = context, .recording = recording, .copies = copies};
    flacuda_settings_init(&batch.settings, sizeof batch.settings);
    batch.settings.level = level;
    if (flacuda_encode_bound(&recording->format, &batch.settings, NULL, recording->samples,
                             &batch.flac_capacity) != FLACUDA_OK)
        return flacuda_error_message();
    batch.flac = touched_memory(copies * batch.flac_capacity);
    batch.pcm = touched_memory(copies * recording->pcm_bytes);
    batch.clips = resize(NULL, copies * sizeof *batch.clips);
    batch.coded_clips = resize(NULL, copies * sizeof *batch.coded_clips);
    const char *fault = run_batch(&batch, &recording->references[level], timing);
    free(batch.flac);
    free(batch.pcm);
    free(batch.clips);
    free(batch.coded_clips);
    return fault;
}
