// An AIFF's format chunk, COMM, with the codec that AIFF-C adds to it.
#pragma once

#include "container/chunks.h"
#include "container/reader.h"
#include "container/stored_format.h"

// `*samples` is the length that the chunk states.
bool aiff_format_read(struct input *input, bool is_aifc, struct view body,
                      struct stored_format *stored, uint64_t *samples, struct failure *failure);

enum { AIFF_FORMAT_BYTES = 18 };

// Stores the body as far as AIFF-C's codec, and returns its end.
uint8_t *aiff_format_store(uint8_t *out, struct audio_format format, uint64_t samples);

// Whether `chunk` is, byte for byte, the usual format chunk for the input's audio.
bool aiff_format_matches(struct input *input, bool is_aifc, const struct chunk *chunk);
