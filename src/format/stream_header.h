// Everything in front of a stream's frames. Its size is fixed before the first frame, and its
// contents are complete after the last.
#pragma once

#include "format/metadata.h"
#include "format/seek_table.h"
#include "format/streaminfo.h"

enum {
    MARKER_BYTES = 4, // "fLaC"
    BLOCK_HEADER_BYTES = 4,
    LAST_BLOCK_FLAG = 0x80,
    STREAMINFO_START = MARKER_BYTES + BLOCK_HEADER_BYTES,
    STREAM_HEADER_MIN_BYTES = STREAMINFO_START + STREAMINFO_BYTES,

    // FLAC sets no limits, but a reader holds the blocks in memory. So a header over these is
    // neither written nor read.
    STREAM_HEADER_MAX_BYTES = 256 << 20,
    STREAM_HEADER_MAX_BLOCKS = 65536,
};

struct stream_header {
    // The caller sets these, and zeroes the rest.
    struct streaminfo info;          // the frame sizes are filled in as frames are added
    const struct block_list *blocks; // may be NULL
    struct seek_table seek_table;
    size_t padding_bytes;

    // Totals over the frames so far.
    uint64_t samples, frame_bytes;
};

// Frames come in stream order.
void stream_header_add_frame(struct stream_header *header, uint32_t samples, uint32_t bytes);

size_t stream_header_bytes(const struct stream_header *header);

// Refuses a header that could not be read back.
bool stream_header_check(const struct stream_header *header, struct failure *failure);

void stream_header_store(const struct stream_header *header, uint8_t *out);
