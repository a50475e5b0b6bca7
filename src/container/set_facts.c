#include "container/set_facts.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static bool refuse_channels(struct audio_format format, struct failure *failure) {
    static const char *const codecs[] = {"u8", "s16le", "s24le", "s32le"};
    return fail(
        failure, FLACUDA_ERROR_UNSUPPORTED,
        "there are %u channels and FLAC holds %d; to split them: for c in $(seq 0 %u); do "
        "ffmpeg -i INPUT -af \"pan=mono|c0=c$c\" -c:a pcm_%s -rf64 auto channel$c.wav; done",
        format.channels, FLAC_MAX_CHANNELS, format.channels - 1, codecs[VALUE_BYTES(format) - 1]);
}

bool facts_set_format(struct input *input, struct audio_format format, struct failure *failure) {
    if (!format.channels || !format.sample_rate || !format.bits)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the header is damaged: it gives %u channels of %u bits at %u Hz",
                    format.channels, format.bits, format.sample_rate);
    if (format.channels > FLAC_MAX_CHANNELS && format.bits <= FLAC_MAX_BITS)
        return refuse_channels(format, failure);
    if (!format_check(format, failure))
        return false;
    input->facts.format = format;
    return true;
}

bool facts_set_length(struct input *input, uint64_t samples, struct failure *failure) {
    if (samples > FLAC_MAX_SAMPLES)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "there are %" PRIu64 " samples and FLAC holds fewer than 2^36", samples);
    input->facts.samples = samples;
    return true;
}

uint32_t facts_round_rate(struct input *input, double exact) {
    const uint32_t rate = (uint32_t)round(fmin(fmax(exact, 0), UINT32_MAX));
    if (rate != exact) {
        input->facts.metadata_left_behind = true;
        reader_warn(input, "the sample rate of %.9g Hz is stored as %u Hz", exact, rate);
    }
    return rate;
}

bool facts_check_count(struct input *input, uint64_t held, uint64_t stated,
                       struct failure *failure) {
    if (held >= stated || input->options.ignore_chunk_sizes)
        return true;
    if (!input->options.trust_chunk_sizes)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the file is cut short, or its header is wrong: it has %" PRIu64
                    " of its %" PRIu64 " samples; --trust-chunk-sizes encodes what there is",
                    held, stated);
    input->facts.audio_left_behind = true;
    reader_warn(input, "the file has %" PRIu64 " of its %" PRIu64 " samples", held, stated);
    return true;
}

struct speakers facts_drop_layout(struct input *input, const char *layout) {
    const uint32_t channels = input->facts.format.channels;
    input->facts.metadata_left_behind |= channels > 2; // the true speakers are not known
    reader_warn(input, "%s does not fit the number of channels, %u, and is dropped", layout,
                channels);
    return speakers_implied(channels);
}

struct speakers facts_check_mask(struct input *input, uint32_t mask) {
    const uint32_t channels = input->facts.format.channels;
    if (speakers_mask_fits(channels, mask))
        return speakers_from_mask(channels, mask);
    char layout[32];
    snprintf(layout, sizeof layout, "the channel mask 0x%04X", mask);
    return facts_drop_layout(input, layout);
}

bool facts_set_speakers(struct input *input, struct speakers speakers, bool is_stated,
                        struct failure *failure) {
    input->speakers = speakers;
    input->tags.has_layout = is_stated;
    input->tags.channel_mask = speakers.mask;
    return speakers.mask == implied_channel_mask(input->facts.format.channels) ||
           block_list_add_channel_mask(&input->facts.blocks, speakers.mask, failure);
}

struct mask_review {
    struct input *input;
    bool has_mask, has_dropped;
    uint32_t mask; // the first that fits
};

static bool accept_mask_tag(struct mask_review *review, struct tag tag) {
    struct input *input = review->input;
    uint32_t mask;
    if (!tag_read_channel_mask(tag, &mask) ||
        !speakers_mask_fits(input->facts.format.channels, mask)) {
        facts_drop_layout(input, "the channel mask in the tags");
        return false;
    }
    if (review->has_mask && mask != review->mask) {
        input->facts.metadata_left_behind = true;
        reader_warn(input, "the tags give different channel masks, and only the first is kept");
        return false;
    }
    review->has_mask = true;
    review->mask = mask;
    return true;
}

static bool keeps_tag(void *user, struct tag tag) {
    struct mask_review *review = user;
    const bool is_kept = !tag_is_channel_mask(tag) ||
                         (!review->input->options.no_channel_map && accept_mask_tag(review, tag));
    review->has_dropped |= !is_kept;
    return is_kept;
}

bool facts_check_mask_tags(struct input *input, bool *changed, struct failure *failure) {
    if (input->tags.has_layout)
        return true; // the only mask is the container's own
    struct mask_review review = {.input = input};
    const bool ok = block_list_filter_tags(&input->facts.blocks, keeps_tag, &review, failure);
    *changed |= review.has_dropped;
    return ok;
}
