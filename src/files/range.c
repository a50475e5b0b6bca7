#include "files/range.h"

#include <inttypes.h>

#include "base/portable.h"
#include "tags/cue_block.h"

// Far past any audio, and small enough that sums of positions cannot overflow.
#define MAX_POSITION (UINT64_C(1) << 40)

static bool is_valid(flacuda_position position, flacuda_origin last_origin) {
    return position.origin == FLACUDA_ORIGIN_NONE ||
           (((unsigned)position.origin <= last_origin || position.origin == FLACUDA_ORIGIN_CUE) &&
            position.samples <= MAX_POSITION && position.seconds >= 0 &&
            position.seconds <= MAX_POSITION);
}

bool range_check_options(const flacuda_file_options *options, struct failure *failure) {
    if (!is_valid(options->skip, FLACUDA_ORIGIN_END))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "the skip position is out of range");
    if (!is_valid(options->until, FLACUDA_ORIGIN_SKIP))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "the until position is out of range");
    return true;
}

bool range_counts_back(const flacuda_file_options *options) {
    const flacuda_position until = options->until;
    return options->skip.origin == FLACUDA_ORIGIN_END ||
           (until.origin == FLACUDA_ORIGIN_END && (until.samples || until.seconds > 0));
}

static uint64_t distance(flacuda_position position, uint32_t sample_rate) {
    if (position.origin == FLACUDA_ORIGIN_NONE)
        return 0;
    return position.samples +
           (uint64_t)(position.seconds * sample_rate); // rounds down, as flac does
}

static bool fail_past_end(const char *position, struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_ARGUMENT, "the %s position is past the end of the audio",
                position);
}

// Turns a distance from the end into one from the start.
static bool count_back(uint64_t total, uint64_t *position, struct failure *failure) {
    if (total == FLACUDA_UNKNOWN_LENGTH)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "cannot count back from the end of audio whose length is unknown");
    if (*position > total)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "cannot count back %" PRIu64 " samples in audio that has %" PRIu64, *position,
                    total);
    *position = total - *position;
    return true;
}

// Turns a cue point into a count of samples, or into no position if none lies on that side of it.
static bool look_up_cue(flacuda_position *position, bool rounds_up, const struct input_facts *facts,
                        struct failure *failure) {
    if (position->origin != FLACUDA_ORIGIN_CUE)
        return true;
    const struct block *block = block_list_find(&facts->blocks, BLOCK_CUESHEET);
    if (!block)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "it has no CUESHEET block to find a cue point in");
    const uint64_t points_in_track = FLACUDA_CUE_POINT(1, 0);
    struct cue_sheet sheet = {0};
    uint64_t sample = UINT64_MAX;
    const bool ok = cue_block_load(&sheet, block, failure);
    if (ok)
        cue_block_find_point(&sheet, (unsigned)(position->samples / points_in_track),
                             (unsigned)(position->samples % points_in_track), rounds_up, &sample);
    cue_free(&sheet);
    const bool is_set = sample != UINT64_MAX && !(rounds_up && sample >= facts->samples);
    *position =
        (flacuda_position){sample, .origin = is_set ? FLACUDA_ORIGIN_START : FLACUDA_ORIGIN_NONE};
    return ok;
}

static bool select_samples(struct range *range, const flacuda_file_options *options,
                           const struct input_facts *facts, struct failure *failure) {
    *range = (struct range){.first = distance(options->skip, facts->format.sample_rate),
                            .counts_back = range_counts_back(options)};
    if (options->skip.origin == FLACUDA_ORIGIN_END &&
        !count_back(facts->samples, &range->first, failure))
        return false;
    if (range->first && range->first >= facts->samples)
        return fail_past_end("skip", failure);

    const flacuda_origin origin = options->until.origin;
    uint64_t end = distance(options->until, facts->format.sample_rate);
    if (origin == FLACUDA_ORIGIN_NONE || (origin == FLACUDA_ORIGIN_END && !end)) {
        end = facts->samples;
    } else {
        if (origin == FLACUDA_ORIGIN_END && !count_back(facts->samples, &end, failure))
            return false;
        if (origin == FLACUDA_ORIGIN_SKIP)
            end += range->first;
        if (end <= range->first)
            return fail(failure, FLACUDA_ERROR_ARGUMENT,
                        "the until position is not after the skip position");
        if (end > facts->samples)
            return fail_past_end("until", failure);
    }

    range->is_partial = range->first || end != facts->samples;
    range->samples = end == FLACUDA_UNKNOWN_LENGTH ? end : end - range->first;
    range->expected_samples = GREATER(facts->expected_samples, range->first) - range->first;
    return true;
}

bool range_select(struct range *range, const flacuda_file_options *options,
                  const struct input_facts *facts, struct failure *failure) {
    flacuda_file_options plain = *options;
    return look_up_cue(&plain.skip, false, facts, failure) &&
           look_up_cue(&plain.until, true, facts, failure) &&
           select_samples(range, &plain, facts, failure);
}

bool range_read(const struct range *range, struct input *input, uint64_t position, size_t samples,
                uint8_t *pcm, size_t *got, struct failure *failure) {
    if (!input_read(input, range->first + position, samples, pcm, got, failure))
        return false;
    return *got == samples || range->samples == FLACUDA_UNKNOWN_LENGTH ||
           fail_past_end("until", failure);
}

bool range_finish(const struct range *range, struct input *input, uint64_t samples_read,
                  struct failure *failure) {
    if (range->first && !samples_read)
        return fail_past_end("skip", failure);
    const struct input_facts *facts = input_facts(input);
    if (!range->counts_back || facts->random_access ||
        range->first + samples_read == facts->samples)
        return true;
    // The range was counted back from the length that the header claims. Reading on to the end lets
    // input_finish check that claim.
    uint8_t last_sample[FLAC_MAX_CHANNELS * sizeof(int32_t)];
    size_t got;
    return input_read(input, facts->samples - 1, 1, last_sample, &got, failure);
}
