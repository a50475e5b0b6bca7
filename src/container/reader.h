// What a reader works with: the inside of an input, and the functions that the reader supplies.
#pragma once

#include "container/input_facts.h"
#include "container/input_options.h"
#include "container/signature.h"
#include "pcm/speakers.h"
#include "tags/tags.h"

struct input;
struct flac_audio;

// How one container is recognised and opened. input.c holds the table of them.
struct container_reader {
    // `start` is past any tags that were put in front of the container.
    bool (*begins_at)(struct source *source, uint64_t start);
    // Reads the header into the input's facts and tags, and attaches a sample reader.
    bool (*open)(struct input *input, uint64_t start, struct failure *failure);
    bool needs_file; // it cannot read a pipe
    bool keeps_foreign_metadata;
};

// How the samples of an open input are read. Containers that store them alike share one.
struct sample_reader {
    // These two do the work of input_read and input_finish. `finish` may be NULL.
    bool (*read)(struct input *input, uint64_t position, size_t samples, uint8_t *pcm, size_t *got,
                 struct failure *failure);
    bool (*finish)(struct input *input, struct failure *failure);
    void (*release)(void *state); // frees what the state owns; may be NULL
    // The one FLAC stream that holds all of the samples, if that is known to be so. May be NULL.
    struct flac_audio *(*sole_audio)(const struct input *input);
};

struct input {
    struct input_options options;
    struct source source;
    struct input_facts facts;
    struct tags tags;
    uint64_t metadata_bytes;           // read into memory so far
    const struct signature *signature; // NULL if the input begins with none that is known
    struct speakers speakers;          // all zero leaves the channels as they come
    const struct sample_reader *reader;
    void *state; // of `reader`
};

// Gives the input this sample reader in place of any other, and returns its zeroed state.
void *reader_attach(struct input *input, const struct sample_reader *reader, size_t state_bytes,
                    struct failure *failure);
// Frees the sample reader's state.
void reader_detach(struct input *input);

// Counts metadata that is about to be held in memory, and fails past the limit.
bool reader_count_metadata(struct input *input, uint64_t bytes, struct failure *failure);

#define reader_warn(input, ...) warnings_add(&(input)->facts.warnings, __VA_ARGS__)
