#include "files/loudness.h"

#include "files/read_back.h"

static bool note_speakers(void *mask, struct tag tag) {
    tag_read_channel_mask(tag, mask);
    return true;
}

bool measure_stream(struct conversion *conversion, struct failure *failure) {
    struct input_facts *facts = input_facts(conversion->input);
    struct loudness *loudness = conversion_loudness(conversion);
    uint32_t speakers = implied_channel_mask(facts->format.channels);
    if (facts->format.sample_rate < LOUDNESS_MIN_SAMPLE_RATE)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "ReplayGain needs a sample rate of %d Hz or more", LOUDNESS_MIN_SAMPLE_RATE);
    if (!block_list_filter_tags(&facts->blocks, note_speakers, &speakers, failure) ||
        !loudness_init(loudness, facts->format, speakers, failure))
        return false;
    struct tap **last = &conversion->stream.taps;
    while (*last)
        last = &(*last)->next;
    *last = &loudness->tap;
    return true;
}

// Where an earlier run has deleted the input, its output stands in.
static bool open_audio(struct conversion *conversion, struct failure *failure) {
    struct input_file *file = &conversion->input_file;
    if (!file->is_missing)
        return conversion->input || conversion_open_input(conversion, failure);
    if (!input_file_open(file, conversion->output.path, failure))
        return false;
    conversion->input = open_flac(file->file, conversion->run->cancelled, failure);
    return conversion->input;
}

static bool finish_in_skip(struct conversion *conversion, struct failure *failure) {
    if (conversion_finish_input(conversion, failure))
        *failure = conversion->ending;
    conversion->samples = 0;
    return false;
}

bool measure_skipped(struct conversion *conversion, struct failure *failure) {
    conversion->ending = *failure;
    conversion->fate = INPUT_STAYS;
    conversion->finish = finish_in_skip;
    return open_audio(conversion, failure) && conversion_select_range(conversion, failure);
}
