// Tells the formats apart, and hands each to its reader.
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "input/reader.h"

void *input_attach(struct input *input, const struct reader *reader, size_t state_bytes,
                   struct failure *failure) {
    input->reader = reader;
    input->state = calloc(1, state_bytes);
    if (!input->state)
        fail_out_of_memory(failure);
    return input->state;
}

// Fails, with advice, on the common kinds of file that no reader here takes.
static bool check_readable(struct source *source, uint64_t start, struct failure *failure) {
    static const struct {
        size_t offset;
        const char *magic, *name;
    } others[] = {
        {0, "OggS", "Ogg"},     {4, "ftyp", "MP4"}, {0, "\x1A\x45\xDF\xA3", "Matroska"},
        {0, "wvpk", "WavPack"}, {0, "TTA1", "TTA"}, {0, "MAC ", "Monkey's Audio"},
        {0, "DSD ", "DSD"},     {0, "FRM8", "DSD"}, {0, "\x30\x26\xB2\x75", "Windows Media"},
    };
    const struct view head = source_view(source, start, 8);
    if (!head.count)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    start ? "there is no audio after the tags" : "the file is empty");
    if (head.count >= 2 && head.bytes[0] == 0xFF && head.bytes[1] >= 0xE0)
        return refuse_lossy(failure, "MPEG");
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (source_matches(source, start + others[i].offset, others[i].magic, 4))
            return refuse_container(failure, others[i].name);
    return true;
}

// Some taggers leave padding that their tag's size does not count.
static uint64_t skip_zeros(struct source *source, uint64_t offset) {
    const struct view view = source_view(source, offset, LOOKAHEAD_BYTES);
    size_t zeros = 0;
    while (zeros < view.count && !view.bytes[zeros])
        zeros++;
    return offset + zeros;
}

static bool open_reader(struct input *input, struct failure *failure) {
    struct source *source = &input->source;
    uint64_t start = 0;
    if (!input->options.raw && !loose_tags_read(&input->tags, source, &start, failure))
        return false;
    if (start)
        start = skip_zeros(source, start);

    struct chunk_file file;
    if (!input->options.raw && chunk_file_open(&file, source, start))
        return container_open(input, &file, failure);
    // A FLAC file's foreign metadata is among the blocks that it keeps in any case.
    if (!input->options.raw && source_matches(source, start, "fLaC", 4))
        return flac_open(input, start, failure);
    const bool ok = input->options.raw ? raw_open(input, failure)
                                       : check_readable(source, start, failure) &&
                                             other_open(input, start, failure);
    if (ok && input->options.foreign_metadata == FOREIGN_KEEP)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "foreign metadata can be kept only from WAV, RF64, Wave64 and AIFF files");
    return ok;
}

// A failure to read is the true cause of whatever a parser made of it.
static bool conclude(const struct input *input, bool ok, struct failure *failure) {
    if (input->source.failure.status)
        *failure = input->source.failure;
    return ok && !input->source.failure.status;
}

struct input *input_open(int fd, const struct input_options *options, struct failure *failure) {
    struct input *input = calloc(1, sizeof *input);
    if (!input) {
        fail_out_of_memory(failure);
        return NULL;
    }
    input->options = *options;
    input->report.misses_nothing = options->is_test;
    input->tags = (struct tags){.report = &input->report, .options = &input->options};
    input->report.facts.samples = FLACUDA_UNKNOWN_LENGTH;
    const bool ok = source_open(&input->source, fd, options->cancelled, failure) &&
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
    if (input->state && input->reader->release)
        input->reader->release(input->state);
    free(input->state);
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
    return conclude(input, input->reader->read(input, position, samples, pcm, got, failure),
                    failure);
}

bool input_finish(struct input *input, struct failure *failure) {
    const bool ok = (!input->reader->finish || input->reader->finish(input, failure)) &&
                    tags_settle(&input->tags, failure);
    return conclude(input, ok, failure);
}
