// A WAV's format chunk, plain or extensible.
#pragma once

#include "container/chunks.h"
#include "container/reader.h"
#include "container/stored_format.h"

// The speakers. An extensible format chunk states them, and a plain one does not.
struct wav_mask {
    bool is_stated;
    uint32_t bits;
};

bool wav_format_read(struct input *input, const struct dialect *dialect, struct view body,
                     struct stored_format *stored, struct wav_mask *mask, struct failure *failure);

enum { WAV_FORMAT_MAX_BYTES = 40 };

// Stores the usual body for such audio, and returns its size.
size_t wav_format_store(uint8_t body[WAV_FORMAT_MAX_BYTES], struct audio_format format,
                        struct wav_mask mask);

// Whether `chunk` is, byte for byte, the usual format chunk for such audio.
bool wav_format_matches(struct source *source, const struct chunk *chunk,
                        struct audio_format format, struct wav_mask mask);
