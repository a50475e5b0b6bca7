// Opens FLAC files: their metadata, and what can be known of their length before they are decoded.
#include "container/flac_blocks.h"
#include "container/flac_length.h"
#include "container/flac_samples.h"
#include "container/flac_verdict.h"
#include "container/input.h"
#include "container/set_facts.h"
#include "format/stream_header.h"
#include "tags/flac_tags.h"

static bool read_flac(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                      size_t *got, struct failure *failure) {
    return flac_samples_read(input->state, position, samples, pcm, got, failure);
}

static bool finish_flac(struct input *input, struct failure *failure) {
    return flac_samples_finish(input->state, failure);
}

static void release_flac(void *state) {
    flac_audio_free(state);
}

static struct flac_audio *own_audio(const struct input *input) {
    return input->state;
}

static struct flac_audio *sole_audio(const struct input *input) {
    return input->reader->sole_audio ? input->reader->sole_audio(input) : NULL;
}

// An Ogg chain has a length only if that of each link is backed.
bool input_length_is_backed(const struct input *input) {
    const struct flac_audio *audio = sole_audio(input);
    return input->facts.samples != FLACUDA_UNKNOWN_LENGTH &&
           (!audio || audio->frames.chain.end || audio->was_measured);
}

bool input_ends_with_last_frame(const struct input *input) {
    const struct flac_audio *audio = sole_audio(input);
    return audio && audio->frames.chain.end && flac_last_frame_is_sound(audio->input);
}

struct source *input_native_flac(struct input *input) {
    const struct flac_audio *audio = sole_audio(input);
    return audio ? &audio->input->source : NULL;
}

// A file that was not measured, and whose end does not match its header, is read in order: its MD5
// has to be up to date when its frames run out.
static struct flac_audio *shared_audio(const struct input *input) {
    struct flac_audio *audio = sole_audio(input);
    return audio && (audio->frames.chain.end || !input->options.is_test) ? audio : NULL;
}

bool input_share_frames(struct input *input, uint64_t position, struct frame_reader **frames,
                        struct failure *failure) {
    struct flac_audio *audio = input->source.seekable ? sole_audio(input) : NULL;
    if (audio)
        audio->is_in_engine = true;
    *frames = audio && shared_audio(input) ? &audio->frames : NULL;
    return !*frames || frame_reader_begin_guessing(*frames, position, failure);
}

struct md5_tap *input_share_md5(struct input *input) {
    struct flac_audio *audio = shared_audio(input);
    if (!audio || !streaminfo_has_md5(&input->facts.flac.info))
        return NULL;
    audio->md5_is_shared = true;
    return &audio->md5;
}

// Decodes a file once just to learn its length and its closing tags. If that fails, the header
// stands, so that a part before the fault can still be read.
static bool measure(struct input *input, struct failure *failure) {
    const bool left_behind = input->facts.audio_left_behind;
    struct frame_cursor end;
    const bool is_sound = flac_audio_passes_trial(input, flac_check_to_end, &end);
    ((struct flac_audio *)input->state)->was_measured = is_sound;
    if (is_sound)
        input->facts.flac.frames_end = end.offset;
    else
        input->facts.audio_left_behind = left_behind;
    return !is_sound || facts_set_length(input, end.position, failure);
}

static bool read_metadata(struct input *input, struct failure *failure) {
    uint64_t *offset = &input->facts.flac.frames_start;
    if (flac_blocks_read(input, offset, failure))
        return true;
    const bool is_cut = !source_reaches(&input->source, *offset + BLOCK_HEADER_BYTES);
    if (input->options.header_health && failure->status == FLACUDA_ERROR_INPUT)
        *input->options.header_health = is_cut ? FLACUDA_HEALTH_CUT_SHORT : FLACUDA_HEALTH_DAMAGED;
    return false;
}

static bool attach_audio(struct input *input, struct failure *failure) {
    static const struct sample_reader reader = {read_flac, finish_flac, release_flac, own_audio};
    struct stored_flac *stored = &input->facts.flac;
    struct flac_audio *audio = reader_attach(input, &reader, sizeof *audio, failure);
    if (!audio || !flac_audio_init(audio, input, &stored->health, failure))
        return false;
    audio->goes_past_damage = input->options.on_damage != DAMAGE_FAILS;
    audio->frames.asks_libflac =
        input->options.asks_libflac == LIBFLAC_ALWAYS ||
        (input->options.asks_libflac == LIBFLAC_WITHOUT_MD5 && !streaminfo_has_md5(&stored->info));
    return true;
}

static bool find_end(struct input *input, struct failure *failure) {
    struct stored_flac *stored = &input->facts.flac;
    struct chain *chain = &((struct flac_audio *)input->state)->frames.chain;
    stored->frames_end = input->source.size;
    if (input->options.trust_frames || !flac_length_looks_right(input, chain))
        return input->options.is_test || measure(input, failure);
    chain->end = stored->frames_end;
    return flac_read_trailer(input, stored->frames_end, failure);
}

static bool flac_begins_at(struct source *source, uint64_t start) {
    return source_matches(source, start, "fLaC", MARKER_BYTES);
}

static bool open_flac(struct input *input, uint64_t start, struct failure *failure) {
    const struct input_options *options = &input->options;
    struct input_facts *facts = &input->facts;
    facts->is_flac = true;
    facts->flac.frames_start = start + MARKER_BYTES;
    if (!read_metadata(input, failure) || !attach_audio(input, failure) ||
        (input->source.seekable && !find_end(input, failure)))
        return false;
    // A pipe's count stays open to repair unless it is needed now.
    const bool relies_on_count =
        input->source.seekable || options->needs_length || options->is_test;
    if (facts->samples == FLACUDA_UNKNOWN_LENGTH && facts->flac.info.samples && relies_on_count &&
        !options->trust_frames)
        facts->samples = facts->flac.info.samples;
    if (facts->samples == FLACUDA_UNKNOWN_LENGTH)
        facts->expected_samples = facts->flac.info.samples;
    return input->tags.is_test || flac_tags_mend(&input->tags, &facts->text_was_converted, failure);
}

// A FLAC file's foreign metadata is among the blocks that are copied in any case.
const struct container_reader flac_reader = {
    .begins_at = flac_begins_at, .open = open_flac, .keeps_foreign_metadata = true};
