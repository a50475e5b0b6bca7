#include "container/speaker_chunk.h"

#include <string.h>

#include "base/bytes.h"
#include "container/set_facts.h"

bool speaker_chunk_read(struct speaker_chunk *kept, struct input *input, const struct chunk *chunk,
                        struct failure *failure) {
    const struct view body = chunk_view(&input->source, chunk, sizeof kept->bytes);
    if (kept->count && !input->options.no_channel_map &&
        (body.count != kept->count || memcmp(body.bytes, kept->bytes, body.count) != 0))
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "two chunks give different speaker layouts; --channel-map=none keeps the "
                    "channels as they are");
    memcpy(kept->bytes, body.bytes, body.count);
    kept->count = body.count;
    return true;
}

static bool find_speakers(const struct speaker_chunk *kept, struct input *input,
                          struct speakers *speakers, struct failure *failure) {
    *speakers = speakers_implied(input->facts.format.channels);
    return input->options.no_channel_map || !kept->count ||
           apple_layout_read(input, (struct view){kept->bytes, kept->count}, speakers, failure);
}

// ffmpeg 5.1 gives 7.1 one of these two tags, but leaves the channels in a WAV file's order.
static void warn_of_doubtful_tag(const struct speaker_chunk *kept, struct input *input) {
    enum { WIDE_7_1 = 126, USUAL_7_1 = 128, CHANNELS = 8 };
    const uint64_t tag = load_be(kept->bytes, 2);
    if (kept->is_not_from_ffmpeg || input->facts.format.channels != CHANNELS ||
        (tag != WIDE_7_1 && tag != USUAL_7_1))
        return;
    input->facts.metadata_left_behind = true;
    reader_warn(input, "the 7.1 layout is taken as stated, but ffmpeg 5 mislabels its last four "
                       "channels; if ffmpeg wrote this file, give --channel-map=none");
}

bool speaker_chunk_apply(const struct speaker_chunk *kept, struct input *input,
                         struct failure *failure) {
    const bool is_stated = kept->count && !input->options.no_channel_map;
    if (is_stated)
        warn_of_doubtful_tag(kept, input);
    struct speakers speakers;
    return find_speakers(kept, input, &speakers, failure) &&
           facts_set_speakers(input, speakers, is_stated, failure);
}

bool speaker_chunk_await(const struct speaker_chunk *kept, struct uncompressed *audio,
                         struct input *input, struct failure *failure) {
    const bool may_follow = !input->source.seekable && !input->options.no_channel_map &&
                            !kept->count && !audio->extent.claim.is_placeholder;
    return !may_follow || uncompressed_skip_rest(audio, input, failure);
}

bool speaker_chunk_check_late(const struct speaker_chunk *kept, struct input *input,
                              struct failure *failure) {
    struct speakers speakers;
    return find_speakers(kept, input, &speakers, failure) &&
           (memcmp(&speakers, &input->speakers, sizeof speakers) == 0 ||
            fail(failure, FLACUDA_ERROR_INPUT,
                 "the speaker layout comes after the audio, which is too late in a pipe; read it "
                 "from a file, or give --channel-map=none"));
}
