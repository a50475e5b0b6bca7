// Everything in front of a stream's frames. Its size is fixed before the first frame, and its
// contents are complete after the last.
#pragma once

#include "format/limits.h"
#include "format/metadata.h"
#include "format/seek_table.h"

enum {
    MARKER_BYTES = 4, // "fLaC"
    BLOCK_HEADER_BYTES = 4,
    LAST_BLOCK_FLAG = 0x80,
    MD5_BYTES = 16,

    STREAMINFO_START = MARKER_BYTES + BLOCK_HEADER_BYTES,
    // From there: the rate, channels, depth and length, packed into 64 bits; then the MD5.
    STREAMINFO_FORMAT = 10,
    STREAMINFO_MD5 = 18,
    STREAMINFO_BYTES = STREAMINFO_MD5 + MD5_BYTES,
    STREAM_HEADER_MIN_BYTES = STREAMINFO_START + STREAMINFO_BYTES,
};

struct stream_header {
    // The caller sets these, and zeroes the rest.
    struct audio_format format;
    uint32_t min_block, max_block;
    const struct block_list *blocks; // may be NULL
    struct seek_table seek_table;
    size_t padding_bytes;

    // Totals over the frames so far.
    uint64_t samples, frame_bytes;
    uint32_t smallest_frame, largest_frame;
};

// Frames come in stream order.
void stream_header_add_frame(struct stream_header *header, uint32_t samples, uint32_t bytes);

size_t stream_header_bytes(const struct stream_header *header);

// `samples` is the stream's length, or 0 if that is not known yet.
void stream_header_store(const struct stream_header *header, uint64_t samples,
                         const uint8_t md5[MD5_BYTES], uint8_t *out);
