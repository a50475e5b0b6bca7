// Opens any supported container and reads it as canonical PCM.
#pragma once

#include "container/input_facts.h"
#include "container/input_options.h"
#include "os/file.h"

struct input;

// Borrows `file`, which may be a pipe, until input_close; it opens no other descriptor.
struct input *input_open(struct file file, const struct input_options *options,
                         struct failure *failure);
void input_close(struct input *input);

struct input_facts *input_facts(struct input *input);
// A file's size, or what has come through a pipe so far.
uint64_t input_bytes(const struct input *input);

// Reads `samples` samples from `position` into `pcm`, which has room for exactly those. `*got` is
// smaller only at the end of audio whose length was unknown. Without random access, positions only
// move forward; a gap is skipped.
bool input_read(struct input *input, uint64_t position, size_t samples, uint8_t *pcm, size_t *got,
                struct failure *failure);

// Call after the last read. Checks what only the end can show: a FLAC input's MD5, and what follows
// the audio in a pipe. It checks nothing if the reads stopped short of the end.
bool input_finish(struct input *input, struct failure *failure);
