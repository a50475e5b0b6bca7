// Writes seeded FLAC streams that are legal but that no ordinary encoder would choose. It shares no
// code with the library, and so can witness against it.
#pragma once

#include "decode/job.h"

enum blocking {
    BLOCKING_ANY,
    BLOCKING_FIXED,
    BLOCKING_VARIABLE,
    BLOCKING_OLD_VARIABLE, // frames count samples without saying so; only STREAMINFO tells
};

// The seed chooses each field that is 0, and all that lies within the frames.
struct stream_recipe {
    uint64_t seed;
    struct audio_format format;
    enum blocking blocking;
    uint32_t block; // the largest, from 16; only the last frame may have fewer than 16 samples
    uint32_t frame_count;
};

struct written_stream {
    struct stream_recipe recipe; // with every choice filled in
    uint8_t *flac, *pcm;         // a whole file with a true MD5, and its canonical PCM
    size_t flac_bytes, pcm_bytes;
    uint64_t samples;
    struct coded_frame *frames; // each has its exact length, and keeps all of its samples
};

// `flac` and `pcm` are allocated to the byte, so that a sanitizer sees any overrun.
//
// One liberty is taken with RFC 9639: the first of several partitions may hold no residual. libFLAC
// reads such frames.
struct written_stream write_stream(struct stream_recipe recipe);
void free_written_stream(struct written_stream *stream);

// A job for the whole stream. `verdicts` and `pcm` are the caller's.
struct decode_job job_for_stream(const struct written_stream *stream, uint32_t *verdicts,
                                 uint8_t *pcm);

// Makes the last two of a frame's `bytes` the CRC-16 of the others.
void mend_frame_crc(uint8_t *frame, size_t bytes);
