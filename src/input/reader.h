// What lies behind input.h: one reader for each family of formats.
#pragma once

#include "input/loose_tags.h"

// `finish` and `release` may be NULL.
struct reader {
    bool (*read)(struct input *input, uint64_t position, size_t samples, uint8_t *pcm, size_t *got,
                 struct failure *failure);
    bool (*finish)(struct input *input, struct failure *failure);
    void (*release)(void *state); // frees what the state owns
};

struct input {
    struct input_options options;
    struct source source;
    struct report report;
    struct tags tags;
    const struct reader *reader;
    void *state;
};

// Makes `reader` the input's, and returns its zeroed state, which input_close frees.
void *input_attach(struct input *input, const struct reader *reader, size_t state_bytes,
                   struct failure *failure);

bool raw_open(struct input *input, struct failure *failure);
bool container_open(struct input *input, const struct chunk_file *file, struct failure *failure);
// These two read from `start`, which is past any tags in front.
bool flac_open(struct input *input, uint64_t start, struct failure *failure);
bool other_open(struct input *input, uint64_t start, struct failure *failure);
