// Tells the formats apart, and hands each to its reader.
#include <stdlib.h>

#include "base/portable.h"
#include "container/au.h"
#include "container/container.h"
#include "container/flac.h"
#include "container/htk.h"
#include "container/libsndfile_formats.h"
#include "container/loose_tags.h"
#include "container/raw.h"
#include "container/voc.h"

static bool open_without_chunks(struct input *input, uint64_t start, struct failure *failure) {
    struct source *source = &input->source;
    if (!source_view(source, start, 1).count)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    start ? "there is no audio after the tags" : "the file is empty");
    if (au_begins_at(source, start))
        return au_open(input, start, failure);
    if (!signature_check_readable(source, start, failure))
        return false;
    if (!source->seekable)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "this is not WAV, RF64, Wave64, AIFF, CAF, AU or FLAC, which are all that a "
                    "pipe may carry");
    if (!input->signature && htk_begins_at(source, start))
        return htk_open(input, start, failure);
    return voc_begins_at(source, start) ? voc_open(input, start, failure)
                                        : libsndfile_formats_open(input, start, failure);
}

static bool check_no_foreign_metadata(const struct input *input, struct failure *failure) {
    return input->options.foreign_metadata != FOREIGN_KEEP ||
           fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                "foreign metadata can be kept only from WAV, RF64, Wave64 and AIFF files");
}

static bool open_reader(struct input *input, struct failure *failure) {
    if (input->options.raw)
        return raw_open(input, failure) && check_no_foreign_metadata(input, failure);
    struct source *source = &input->source;
    uint64_t start = 0;
    if (!loose_tags_read(&input->tags, source, &start, failure))
        return false;
    if (start) // some taggers leave padding that their tag's size does not count
        start = source_skip_zeros(source, start, LOOKAHEAD_BYTES);
    input->signature = signature_at(source, start);

    struct chunk_file file;
    if (chunk_file_open(&file, source, start))
        return container_open(input, &file, failure) &&
               (file.dialect->kind != CAF || check_no_foreign_metadata(input, failure));
    // A FLAC file's foreign metadata is among the blocks that it keeps in any case.
    if (source_matches(source, start, "fLaC", 4))
        return flac_open(input, start, failure);
    return open_without_chunks(input, start, failure) && check_no_foreign_metadata(input, failure);
}

// A failure to read is the true cause of whatever a parser made of it.
static bool conclude(const struct input *input, bool ok, struct failure *failure) {
    if (input->source.failure.status)
        *failure = input->source.failure;
    return ok && !input->source.failure.status;
}

struct input *input_open(struct file file, const struct input_options *options,
                         struct failure *failure) {
    struct input *input = calloc(1, sizeof *input);
    if (!input) {
        fail_out_of_memory(failure);
        return NULL;
    }
    input->options = *options;
    input->report.misses_nothing = options->is_test;
    input->tags = (struct tags){.report = &input->report, .options = &input->options};
    input->report.facts.samples = FLACUDA_UNKNOWN_LENGTH;
    const bool ok = source_open(&input->source, file, options->cancelled, failure) &&
                    open_reader(input, failure) && tags_settle(&input->tags, failure);
    if (!conclude(input, ok, failure)) {
        input_close(input);
        return NULL;
    }
    input->tags.too_late = true;
    if (input->source.seekable)
        source_release(&input->source);
    return input;
}

void input_close(struct input *input) {
    if (!input)
        return;
    input_detach(input);
    tags_free(&input->tags);
    block_list_free(&input->report.facts.blocks);
    seek_table_free(&input->report.facts.flac.seek_table);
    source_release(&input->source);
    free(input);
}

struct input_facts *input_facts(struct input *input) {
    return &input->report.facts;
}

uint64_t input_bytes(const struct input *input) {
    const struct source *source = &input->source;
    return source->seekable ? source->size : source->window_start + source->window_count;
}

bool input_read(struct input *input, uint64_t position, size_t samples, uint8_t *pcm, size_t *got,
                struct failure *failure) {
    const uint64_t length = input->report.facts.samples;
    samples = (size_t)LESSER(samples, length - LESSER(position, length));
    *got = 0;
    const bool ok = input->reader->read(input, position, samples, pcm, got, failure);
    if (ok)
        speakers_reorder(&input->speakers, input->report.facts.format, pcm, *got);
    return conclude(input, ok, failure);
}

bool input_finish(struct input *input, struct failure *failure) {
    const bool ok = (!input->reader->finish || input->reader->finish(input, failure)) &&
                    tags_settle(&input->tags, failure);
    return conclude(input, ok, failure);
}
