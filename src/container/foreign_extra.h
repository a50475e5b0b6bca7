// What flac's foreign metadata has no place for. An irregular original gets one more APPLICATION
// block, whose id is "fcud", and which other programs ignore. After the id it holds, big-endian:
//
//   8 bytes   the number of samples
//   1 byte    the unused bits above each value
//   8 bytes   FLAC's channel for each of the original's, or zeros if the order is the same
//   3 times   a length in 4 bytes, and so many bytes: each of the stretches below
#pragma once

#include "container/reader.h"

enum stretch {
    BEFORE_CHUNKS,
    BEFORE_SAMPLES, // and after the audio chunk's header
    AFTER_SAMPLES,  // all the rest of the file, chunks included
    STRETCHES
};

struct foreign_extra {
    uint64_t samples;
    uint32_t headroom;
    struct speakers speakers;
    struct span {
        uint64_t start, end;
    } stretches[STRETCHES]; // in the original to be added; in the block's body once loaded
};

// Fails with FLACUDA_ERROR_UNSUPPORTED if the stretches are too long for a block.
bool foreign_extra_add(struct input *original, const struct foreign_extra *extra,
                       struct failure *failure);

// False if the block is damaged, or does not suit so many channels.
bool foreign_extra_load(struct foreign_extra *extra, const struct block *block, uint32_t channels);
