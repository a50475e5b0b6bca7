#include "container/pcm_writer.h"

#include <stdlib.h>

#include "base/portable.h"
#include "container/aiff_writer.h"
#include "container/foreign_restore.h"
#include "container/wav_writer.h"

// Converted at a time: enough to outweigh a system call, and few enough to stay in the cache.
enum { STEP_BYTES = 256 * 1024 };

static bool make_envelope(struct pcm_writer *pcm, uint64_t samples, struct failure *failure) {
    const struct pcm_outline *outline = &pcm->outline;
    struct envelope *envelope = &pcm->envelope;
    *envelope = (struct envelope){0};
    if (outline->original)
        return foreign_make_envelope(envelope, outline->original, samples, failure);
    switch (outline->container) {
    case FLACUDA_CONTAINER_AIFF:
    case FLACUDA_CONTAINER_AIFC:
    case FLACUDA_CONTAINER_AIFC_SOWT:
        return aiff_make_envelope(envelope, outline, samples, failure);
    case FLACUDA_CONTAINER_RAW:
        envelope->layout =
            (struct value_layout){.coding = outline->raw_is_unsigned ? PCM_UNSIGNED : PCM_SIGNED,
                                  .width = VALUE_BYTES(outline->format),
                                  .bits = outline->format.bits,
                                  .big_endian = outline->raw_big_endian};
        return true;
    default:
        wav_make_envelope(envelope, outline, samples);
        return true;
    }
}

static size_t stored_sample_bytes(const struct pcm_writer *pcm) {
    return (size_t)pcm->envelope.layout.width * pcm->outline.format.channels;
}

uint64_t pcm_writer_offset(const struct pcm_writer *pcm, uint64_t position) {
    return pcm->envelope.head.count + position * stored_sample_bytes(pcm);
}

static bool put(struct sink sink, uint64_t offset, struct view view, struct failure *failure) {
    return !view.count || sink.write(sink.user, offset, view.bytes, view.count, failure);
}

static uint64_t place_samples(struct writer *writer, const struct segment *segment) {
    struct pcm_writer *pcm = (struct pcm_writer *)writer;
    const uint64_t offset = pcm_writer_offset(pcm, pcm->samples);
    pcm->samples += segment->samples;
    return offset;
}

static bool convert_and_write(const struct pcm_writer *pcm, const struct segment *segment,
                              uint64_t offset, struct failure *failure) {
    const struct envelope *envelope = &pcm->envelope;
    const struct audio_format format = pcm->outline.format,
                              widened = {.channels = format.channels,
                                         .bits = 8 * envelope->layout.width};
    const size_t sample_bytes = stored_sample_bytes(pcm);
    const size_t step = LESSER(segment->samples, STEP_BYTES / sample_bytes);
    uint8_t *stored = malloc(step * sample_bytes);
    bool ok = stored || fail_out_of_memory(failure);
    for (size_t done = 0; ok && done < segment->samples; done += step) {
        const size_t now = LESSER(segment->samples - done, step);
        values_store(&envelope->layout, segment->pcm.bytes + done * SAMPLE_BYTES(format),
                     now * format.channels, stored);
        speakers_reorder(&envelope->speakers, widened, stored, now);
        ok = put(pcm->sink, offset + done * sample_bytes, (struct view){stored, now * sample_bytes},
                 failure);
    }
    free(stored);
    return ok;
}

// The taps may still be reading the segment, so it is never converted in place.
static bool write_samples(struct writer *writer, const struct segment *segment, uint64_t offset,
                          struct failure *failure) {
    const struct pcm_writer *pcm = (struct pcm_writer *)writer;
    if (!values_are_canonical(&pcm->envelope.layout) ||
        speakers_are_reordered(&pcm->envelope.speakers))
        return convert_and_write(pcm, segment, offset, failure);
    const struct view samples = {segment->pcm.bytes, segment->samples * stored_sample_bytes(pcm)};
    return put(pcm->sink, offset, samples, failure);
}

static bool write_ending(const struct pcm_writer *pcm, struct sink sink, uint64_t samples,
                         struct failure *failure) {
    static const uint8_t zeros[ENVELOPE_MAX_PADDING];
    const struct envelope *envelope = &pcm->envelope;
    const uint64_t end = pcm_writer_offset(pcm, samples);
    return put(sink, end, (struct view){zeros, envelope->padding}, failure) &&
           put(sink, end + envelope->padding, envelope->tail, failure);
}

bool pcm_writer_write_envelope(const struct pcm_writer *pcm, struct sink sink, uint64_t samples,
                               struct failure *failure) {
    return put(sink, 0, pcm->envelope.head, failure) && write_ending(pcm, sink, samples, failure);
}

// A head's size can depend on the length, since RF64's is longer than WAV's.
static bool move_samples_from(const struct pcm_writer *pcm, uint64_t start,
                              struct failure *failure) {
    const uint64_t right_start = pcm_writer_offset(pcm, 0);
    if (start == right_start)
        return true;
    if (!pcm->sink.move_end)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "the input did not say in advance whether it needs RF64; name the output with "
                    "-o, or give --force-rf64-format");
    return pcm->sink.move_end(pcm->sink.user, start, right_start,
                              pcm->samples * stored_sample_bytes(pcm), failure);
}

static bool finish(struct writer *writer, struct failure *failure) {
    struct pcm_writer *pcm = (struct pcm_writer *)writer;
    // A new head that has gone out stands as it is. An original's has yet to prove that it fits.
    if (!pcm->sink.seekable)
        return (!pcm->outline.original || make_envelope(pcm, pcm->samples, failure)) &&
               write_ending(pcm, pcm->sink, pcm->samples, failure);
    const uint64_t start = pcm_writer_offset(pcm, 0);
    return make_envelope(pcm, pcm->samples, failure) && move_samples_from(pcm, start, failure) &&
           pcm_writer_write_envelope(pcm, pcm->sink, pcm->samples, failure);
}

bool pcm_writer_init(struct pcm_writer *pcm, const struct pcm_outline *outline, uint64_t samples,
                     struct failure *failure) {
    *pcm = (struct pcm_writer){
        .writer = {.place = place_samples, .write = write_samples, .finish = finish},
        .outline = *outline,
        .knows_length = samples != FLACUDA_UNKNOWN_LENGTH};
    return make_envelope(pcm, samples, failure);
}

bool pcm_writer_start(struct pcm_writer *pcm, struct sink sink, uint64_t expected_samples,
                      struct failure *failure) {
    pcm->sink = sink;
    pcm->writer.in_any_order = sink.in_any_order;
    if (!sink.seekable)
        return put(sink, 0, pcm->envelope.head, failure);
    return pcm->knows_length || pcm->outline.original ||
           make_envelope(pcm, expected_samples, failure);
}
