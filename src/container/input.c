// Picks the reader for an input's container, and hands it the calls of input.h.
#include "container/input.h"

#include <stdlib.h>

#include "base/portable.h"
#include "container/flac_audio.h"
#include "container/flac_blocks.h"
#include "container/loose_tags.h"
#include "container/raw.h"
#include "format/stream_header.h"
#include "tags/flac_tags.h"

extern const struct container_reader wav_reader, aiff_reader, caf_reader, flac_reader, ogg_reader,
    au_reader, htk_reader, voc_reader, libsndfile_reader;

// An input goes to the first reader here that recognises it. To add a container, write its reader
// in a file of its own and list it here; a row in signature.c lets it be seen when it is joined to
// another file.
static const struct container_reader *const readers[] = {
    &wav_reader, &aiff_reader, &caf_reader, &flac_reader,
    &ogg_reader, &au_reader,   &htk_reader, &voc_reader,
};

// libsndfile is given whatever no reader above recognises.
static const struct container_reader *find_reader(struct source *source, uint64_t start) {
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (readers[i]->begins_at(source, start))
            return readers[i];
    return &libsndfile_reader;
}

static bool check_no_foreign_metadata(const struct input *input, struct failure *failure) {
    return input->options.foreign_metadata != FOREIGN_KEEP ||
           fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                "foreign metadata can be kept only from WAV, RF64, Wave64 and AIFF files");
}

// Reads any tags in front of the container, and sets where that starts.
static bool find_container(struct input *input, uint64_t *start, struct failure *failure) {
    struct source *source = &input->source;
    *start = 0;
    if (!loose_tags_read(input, start, failure))
        return false;
    if (*start) // some taggers leave padding that their tag's size does not count
        *start = source_skip_zeros(source, *start, LOOKAHEAD_BYTES);
    if (!source_view(source, *start, 1).count)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    *start ? "there is no audio after the tags" : "the file is empty");
    input->signature = signature_at(source, *start);
    return true;
}

static const struct container_reader *find_flac(struct input *input, uint64_t *start,
                                                struct failure *failure) {
    if (!find_container(input, start, failure))
        return NULL;
    const struct container_reader *reader = find_reader(&input->source, *start);
    if (reader == &flac_reader || reader == &ogg_reader)
        return reader;
    if (input->signature)
        fail(failure, FLACUDA_ERROR_INPUT, "this is %s, not FLAC", input->signature->name);
    else
        fail(failure, FLACUDA_ERROR_INPUT, "this is not FLAC");
    return NULL;
}

static bool open_flac(struct input *input, struct failure *failure) {
    uint64_t start;
    const struct container_reader *reader = find_flac(input, &start, failure);
    return reader && reader->open(input, start, failure);
}

static bool open_flac_header(struct input *input, struct failure *failure) {
    struct input_facts *facts = &input->facts;
    facts->is_flac = true;
    const struct container_reader *reader = find_flac(input, &facts->flac.frames_start, failure);
    // Only all of an Ogg file's pages show whether it is a chain.
    if (reader != &flac_reader)
        return reader && reader->open(input, facts->flac.frames_start, failure);
    facts->flac.frames_start += MARKER_BYTES;
    return flac_blocks_read(input, &facts->flac.frames_start, failure) &&
           flac_tags_mend(&input->tags, &facts->text_was_converted, failure);
}

static bool open_any(struct input *input, struct failure *failure) {
    if (input->options.raw)
        return raw_open(input, failure) && check_no_foreign_metadata(input, failure);
    struct source *source = &input->source;
    uint64_t start;
    if (!find_container(input, &start, failure) ||
        !signature_check_readable(source, start, failure))
        return false;

    const struct container_reader *reader = find_reader(source, start);
    if (reader->needs_file && !source->seekable)
        return fail(
            failure, FLACUDA_ERROR_INPUT,
            "this is not WAV, RF64, Wave64, AIFF, CAF, AU, FLAC or Ogg, which are all that a "
            "pipe may carry");
    return reader->open(input, start, failure) &&
           (reader->keeps_foreign_metadata || check_no_foreign_metadata(input, failure));
}

static bool settle_tags(struct input *input, struct failure *failure) {
    const bool ok = tags_settle(&input->tags, failure);
    input->facts.metadata_left_behind |= input->tags.is_incomplete;
    return ok;
}

// To a reader, a failed read looks like the end of the input. So if a read failed, that is the
// true cause of whatever the reader reported.
static bool conclude(const struct input *input, bool ok, struct failure *failure) {
    if (input->source.failure.status)
        *failure = input->source.failure;
    return ok && !input->source.failure.status;
}

static struct input *open_by(bool (*open)(struct input *, struct failure *), struct source source,
                             const struct input_options *options, struct failure *failure) {
    struct input *input = calloc(1, sizeof *input);
    if (!input) {
        fail_out_of_memory(failure);
        return NULL;
    }
    input->options = *options;
    input->source = source;
    input->tags = (struct tags){.blocks = &input->facts.blocks,
                                .warnings = &input->facts.warnings,
                                .charset = options->charset,
                                .is_test = options->is_test || options->drops_tags};
    input->facts.samples = FLACUDA_UNKNOWN_LENGTH;
    const bool ok = open(input, failure) && settle_tags(input, failure);
    if (!conclude(input, ok, failure)) {
        input_close(input);
        return NULL;
    }
    input->tags.too_late = true;
    if (input->source.seekable)
        source_release(&input->source);
    return input;
}

struct input *input_open_source(struct source source, const struct input_options *options,
                                struct failure *failure) {
    return open_by(open_any, source, options, failure);
}

struct input *input_open(struct file file, const struct input_options *options,
                         struct failure *failure) {
    struct source source;
    return source_open(&source, file, options->cancelled, failure)
               ? input_open_source(source, options, failure)
               : NULL;
}

struct input *input_open_flac(struct source source, const struct input_options *options,
                              struct failure *failure) {
    return open_by(open_flac, source, options, failure);
}

struct input *input_open_flac_header(struct source source, struct failure *failure) {
    return open_by(open_flac_header, source, &(struct input_options){0}, failure);
}

void input_close(struct input *input) {
    if (!input)
        return;
    reader_detach(input);
    tags_free(&input->tags);
    block_list_free(&input->facts.blocks);
    seek_table_free(&input->facts.flac.seek_table);
    health_free(&input->facts.flac.health);
    source_release(&input->source);
    free(input);
}

struct input_facts *input_facts(struct input *input) {
    return &input->facts;
}

struct frame_reader *input_frame_reader(struct input *input) {
    struct flac_audio *audio = input->reader->sole_audio ? input->reader->sole_audio(input) : NULL;
    return audio ? &audio->frames : NULL;
}

uint64_t input_bytes(const struct input *input) {
    const struct source *source = &input->source;
    return source->seekable ? source->size : source->window_start + source->window_count;
}

bool input_read(struct input *input, uint64_t position, size_t samples, uint8_t *pcm, size_t *got,
                struct failure *failure) {
    const uint64_t length = input->facts.samples;
    samples = (size_t)LESSER(samples, length - LESSER(position, length));
    *got = 0;
    const bool ok = input->reader->read(input, position, samples, pcm, got, failure);
    if (ok)
        speakers_reorder(&input->speakers, input->facts.format, pcm, *got);
    return conclude(input, ok, failure);
}

bool input_finish(struct input *input, struct failure *failure) {
    const bool ok = (!input->reader->finish || input->reader->finish(input, failure)) &&
                    settle_tags(input, failure);
    return conclude(input, ok, failure);
}
