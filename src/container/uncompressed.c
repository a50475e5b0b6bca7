#include "container/uncompressed.h"

#include <string.h>

#include "base/portable.h"
#include "container/set_facts.h"

// The bytes that are read at a time.
enum {
    FILE_STEP_BYTES = 32 * 1024, // few enough to be converted while they are in the cache
    PIPE_STEP_BYTES = 256 * 1024,
};

static uint64_t whole_samples(const struct uncompressed *audio) {
    const struct extent *extent = &audio->extent;
    const uint64_t samples = (extent->end - extent->start) / audio->extent.sample_bytes;
    return extent->was_claimed || extent->state == EXTENT_CLAIMED
               ? LESSER(samples, audio->max_samples)
               : samples;
}

static uint64_t offset_of(const struct uncompressed *audio, uint64_t position) {
    return audio->extent.start + position * audio->extent.sample_bytes;
}

// Views the samples from `offset`, up to `count` bytes of them; none at the end of the audio.
static bool view_samples(struct uncompressed *audio, struct input *input, uint64_t offset,
                         size_t count, struct view *view, struct failure *failure) {
    count -= count % audio->extent.sample_bytes;
    if (!extent_advance(&audio->extent, input, offset, count + MAX_SLACK_BYTES, failure))
        return false;
    if (audio->extent.state == EXTENT_FINAL) {
        const uint64_t end = offset_of(audio, whole_samples(audio));
        count = (size_t)LESSER(count, end - LESSER(offset, end));
    }
    *view = source_view(&input->source, offset, count);
    view->count -= view->count % audio->extent.sample_bytes;
    return true;
}

// Whether every value fits the layout. Of a pipe, only the beginning can be tried.
static bool try_layout(struct uncompressed *audio, struct input *input, bool *fits,
                       struct failure *failure) {
    enum { STEP_VALUES = 4096 };
    uint8_t unused[STEP_VALUES * sizeof(int32_t)];
    const uint32_t width = audio->layout.width;
    uint64_t offset = audio->extent.start;
    struct view view;
    *fits = true;
    do {
        if (!view_samples(audio, input, offset, PIPE_STEP_BYTES, &view, failure))
            return false;
        const size_t values = view.count / width;
        for (size_t i = 0; *fits && i < values; i += STEP_VALUES)
            *fits = values_convert(&audio->layout, view.bytes + i * width,
                                   LESSER(values - i, STEP_VALUES), unused);
        offset += view.count;
    } while (*fits && view.count && input->source.seekable);
    return true;
}

// A header may state fewer bits than its values have room for. It is believed only if the
// values use no more.
static bool settle_depth(struct uncompressed *audio, struct input *input, bool may_be_low_justified,
                         struct failure *failure) {
    struct value_layout *layout = &audio->layout;
    const uint32_t stated = layout->bits, room = 8 * layout->width;
    bool fits = stated >= room;
    if (!fits && !try_layout(audio, input, &fits, failure))
        return false;
    if (fits)
        return true;
    if (may_be_low_justified) {
        layout->headroom = room - stated;
        if (!try_layout(audio, input, &fits, failure))
            return false;
    }
    if (fits) {
        reader_warn(input,
                    "the %u-bit samples lie in the low end of %u bits, and are read from there",
                    stated, room);
    } else {
        // With whole bytes to spare, it may be the width that is wrong, and not the depth.
        input->facts.width_in_doubt |= room - stated >= 8;
        layout->headroom = 0;
        layout->bits = input->facts.format.bits = room;
        reader_warn(input, "the header states %u bits but the samples use more; all %u are kept",
                    stated, room);
    }
    return true;
}

static void warn_of_partial_sample(const struct uncompressed *audio, struct input *input) {
    const struct extent *extent = &audio->extent;
    const uint64_t samples = whole_samples(audio), end = offset_of(audio, samples);
    if (end == extent->end || (extent->was_claimed && samples == audio->max_samples))
        return;
    const size_t bytes = (size_t)(extent->end - end);
    const bool is_zero = view_is_zero(source_view(&input->source, end, bytes));
    const bool is_padding =
        is_zero && extent->claim.file && !extent->was_claimed &&
        bytes == chunk_padding(extent->claim.file->dialect, end - extent->start);
    if (is_padding)
        return;
    input->facts.audio_left_behind |= !is_zero;
    reader_warn(input, "the audio ends with %zu of the %zu bytes of a sample, which are left out",
                bytes, audio->extent.sample_bytes);
}

static bool settle_length(struct uncompressed *audio, struct input *input,
                          struct failure *failure) {
    struct extent *extent = &audio->extent;
    // A header that counts no audio is far more often unfinished than true, so look at once.
    const bool claims_none = extent->state == EXTENT_CLAIMED && extent->end == extent->start;
    if ((input->source.seekable || claims_none) &&
        !extent_advance(extent, input, extent->start, 0, failure))
        return false;
    if (input->source.seekable)
        warn_of_partial_sample(audio, input);
    const bool is_counted = extent->state == EXTENT_CLAIMED;
    if (extent->state == EXTENT_FINAL || (is_counted && input->options.needs_length))
        return facts_set_length(input, whole_samples(audio), failure);
    if (is_counted)
        input->facts.expected_samples = LESSER(whole_samples(audio), FLAC_MAX_SAMPLES);
    return true;
}

bool uncompressed_begin(struct uncompressed *audio, struct input *input,
                        const struct stored_format *stored, struct failure *failure) {
    struct value_layout *layout = &audio->layout;
    *layout = stored->layout;
    if (layout->bits)
        layout->bits = GREATER(layout->bits, FLAC_MIN_BITS);
    if (layout->width > sizeof(int32_t))
        layout->bits = 8 * layout->width;
    const struct audio_format format = {stored->sample_rate, stored->channels, layout->bits};
    if (!facts_set_format(input, format, failure))
        return false;
    if (layout->coding == PCM_MU_LAW || layout->coding == PCM_A_LAW)
        reader_warn(input, "the %s audio is expanded to 16 bits, without loss",
                    layout->coding == PCM_MU_LAW ? "mu-law" : "A-law");
    extent_set_format(&audio->extent, stored);
    audio->next = audio->extent.start;
    input->facts.random_access = input->source.seekable;
    return settle_depth(audio, input, stored->may_be_low_justified, failure) &&
           settle_length(audio, input, failure);
}

static bool convert(const struct uncompressed *audio, const struct input *input, struct view view,
                    uint8_t *pcm, struct failure *failure) {
    const struct value_layout *layout = &audio->layout;
    if (values_are_canonical(layout))
        memcpy(pcm, view.bytes, view.count);
    else if (!values_convert(layout, view.bytes, view.count / layout->width, pcm))
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the samples use more than the %u bits that the header states; %s",
                    layout->bits,
                    input->source.seekable ? "the file changed while it was being read"
                                           : "read it from a file, not a pipe, to keep them all");
    return true;
}

static bool read_file(const struct uncompressed *audio, const struct input *input,
                      uint64_t position, size_t samples, uint8_t *pcm, struct failure *failure) {
    const struct source *source = &input->source;
    if (values_are_canonical(&audio->layout))
        return source_read(source, offset_of(audio, position), pcm,
                           samples * audio->extent.sample_bytes, failure);
    uint8_t stored[FILE_STEP_BYTES];
    for (size_t done = 0; done < samples;) {
        const size_t step = LESSER(samples - done, sizeof stored / audio->extent.sample_bytes);
        const struct view view = {stored, step * audio->extent.sample_bytes};
        if (!source_read(source, offset_of(audio, position + done), stored, view.count, failure) ||
            !convert(audio, input, view, pcm + done * SAMPLE_BYTES(input->facts.format), failure))
            return false;
        done += step;
    }
    return true;
}

static bool read_pipe(struct uncompressed *audio, struct input *input, uint64_t position,
                      size_t samples, uint8_t *pcm, size_t *got, struct failure *failure) {
    const uint64_t first = offset_of(audio, position), last = offset_of(audio, position + samples);
    while (audio->next < last) {
        const bool in_gap = audio->next < first;
        const size_t wanted =
            (size_t)LESSER((in_gap ? first : last) - audio->next, PIPE_STEP_BYTES);
        struct view view;
        if (!view_samples(audio, input, audio->next, wanted, &view, failure))
            return false;
        if (!view.count)
            break;
        audio->next += view.count;
        if (in_gap)
            continue;
        if (!convert(audio, input, view, pcm + *got * SAMPLE_BYTES(input->facts.format), failure))
            return false;
        *got += view.count / audio->extent.sample_bytes;
    }
    return true;
}

bool uncompressed_read(struct uncompressed *audio, struct input *input, uint64_t position,
                       size_t samples, uint8_t *pcm, size_t *got, struct failure *failure) {
    if (!input->source.seekable)
        return read_pipe(audio, input, LESSER(position, FLAC_MAX_SAMPLES), samples, pcm, got,
                         failure);
    *got = samples;
    return read_file(audio, input, position, samples, pcm, failure);
}

bool uncompressed_finish(struct uncompressed *audio, struct input *input, bool *at_end,
                         struct failure *failure) {
    *at_end = false;
    if (input->source.seekable)
        return true;
    if (!extent_advance(&audio->extent, input, audio->next, MAX_SLACK_BYTES, failure))
        return false;
    *at_end = audio->extent.state == EXTENT_FINAL &&
              audio->next >= offset_of(audio, whole_samples(audio));
    if (*at_end)
        warn_of_partial_sample(audio, input);
    return true;
}

bool uncompressed_skip_rest(struct uncompressed *audio, struct input *input,
                            struct failure *failure) {
    size_t none = 0;
    return read_pipe(audio, input, FLAC_MAX_SAMPLES, 0, NULL, &none, failure);
}

static bool read_after_header(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                              size_t *got, struct failure *failure) {
    return uncompressed_read(input->state, input, position, samples, pcm, got, failure);
}

static bool finish_after_header(struct input *input, struct failure *failure) {
    struct uncompressed *audio = input->state;
    bool at_end;
    return uncompressed_finish(audio, input, &at_end, failure) &&
           (!at_end || trailer_read(extent_trailer(&audio->extent), input, failure));
}

bool uncompressed_open(struct input *input, const struct stored_format *stored,
                       const struct claim *claim, struct failure *failure) {
    static const struct sample_reader reader = {.read = read_after_header,
                                                .finish = finish_after_header};
    struct uncompressed *audio = reader_attach(input, &reader, sizeof *audio, failure);
    if (!audio)
        return false;
    audio->max_samples = UINT64_MAX;
    if (claim)
        extent_begin(&audio->extent, input, *claim);
    else
        audio->extent.state = EXTENT_TO_END;
    return uncompressed_begin(audio, input, stored, failure) &&
           (!input->source.seekable ||
            trailer_read(extent_trailer(&audio->extent), input, failure));
}
