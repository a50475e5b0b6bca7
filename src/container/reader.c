#include "container/reader.h"

#include <stdlib.h>

#include "container/input_limits.h"
#include "format/stream_header.h"

void *reader_attach(struct input *input, const struct sample_reader *reader, size_t state_bytes,
                    struct failure *failure) {
    reader_detach(input);
    input->reader = reader;
    input->state = calloc(1, state_bytes);
    if (!input->state)
        fail_out_of_memory(failure);
    return input->state;
}

void reader_detach(struct input *input) {
    if (input->state && input->reader->release)
        input->reader->release(input->state);
    free(input->state);
    input->state = NULL;
}

bool reader_count_metadata(struct input *input, uint64_t bytes, struct failure *failure) {
    const int limit = input->facts.is_flac ? STREAM_HEADER_MAX_BYTES : MAX_METADATA_BYTES;
    if (bytes > limit - input->metadata_bytes)
        return fail(failure, FLACUDA_ERROR_INPUT, "the metadata is over the limit of %d MiB",
                    limit >> 20);
    input->metadata_bytes += bytes;
    return true;
}
