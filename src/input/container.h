// A WAV or AIFF file of any dialect, as far as its chunks have been walked.
#pragma once

#include "input/stored.h"

struct container {
    struct chunk_file file;
    struct description description;
    struct stored_audio audio;
    struct chunk format_chunk, audio_chunk; // as the file has them; unmet while `role` is 0
    uint64_t long_audio_size;               // from RF64's ds64 chunk
    uint32_t audio_block_bytes;             // AIFF may pad its audio to a multiple of this
    size_t chunk_count;
    bool repeats_format, has_odd_speakers;

    bool keeps_foreign;
    uint64_t foreign_end; // the kept chunks and the audio make up the file as far as this
};

// Keeps the bytes from `start` to `end` as `flac --keep-foreign-metadata` does: in an APPLICATION
// block of their own.
bool foreign_keep(struct container *container, struct input *input, uint64_t start, uint64_t end,
                  struct failure *failure);
// Warns if `flac -d` could not restore the file byte for byte.
void foreign_check(const struct container *container, struct input *input);
