#include "files/range.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/portable.h"
#include "container/foreign_blocks.h"

// Far past any audio, and small enough that sums of positions cannot overflow.
#define MAX_POSITION (UINT64_C(1) << 40)

static bool is_valid(flacuda_position position, flacuda_origin last_origin) {
    return position.origin == FLACUDA_ORIGIN_NONE ||
           ((unsigned)position.origin <= last_origin && position.samples <= MAX_POSITION &&
            position.seconds >= 0 && position.seconds <= MAX_POSITION);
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

bool range_select(struct range *range, const flacuda_file_options *options,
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

// A cue sheet, and the chunks that `flac -d` restores a container from, count samples.
static bool describes_whole_input(const struct block *block) {
    return block->type == BLOCK_CUESHEET || block_is_foreign(block);
}

void range_drop_blocks(const struct range *range, struct block_list *list,
                       struct warnings *warnings) {
    if (!range->is_partial)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (describes_whole_input(&list->blocks[i]))
            free(list->blocks[i].body);
        else
            list->blocks[kept++] = list->blocks[i];
    }
    if (kept < list->count)
        warnings_add(
            warnings,
            "a cue sheet or foreign metadata is left behind: it describes the whole audio");
    list->count = kept;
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
