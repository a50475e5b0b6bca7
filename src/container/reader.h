// What lies behind input.h: one reader for each family of formats.
#pragma once

#include "container/signature.h"
#include "pcm/speakers.h"
#include "tags/tags.h"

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
    const struct signature *signature; // NULL if the input has none that is known
    struct speakers speakers;          // all zero leaves the channels as they come
    const struct reader *reader;
    void *state;
};

// Makes `reader` the input's in place of any other, and returns its zeroed state.
void *input_attach(struct input *input, const struct reader *reader, size_t state_bytes,
                   struct failure *failure);
// Frees the reader's state.
void input_detach(struct input *input);
