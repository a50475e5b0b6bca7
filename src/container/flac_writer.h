// Writes native FLAC. A sink that can seek gets the header last. Any other gets it first, with no
// MD5, frame sizes or seek table.
#pragma once

#include "base/view.h"
#include "container/writer.h"
#include "format/stream_header.h"

// What is known of a FLAC output before its first frame.
struct flac_outline {
    struct streaminfo info;    // the format and the block sizes
    uint64_t samples;          // or FLACUDA_UNKNOWN_LENGTH
    uint64_t expected_samples; // sizes the seek table where the length is unknown; or 0

    const struct block_list *blocks;
    const flacuda_seek_rule *seek_rules;
    size_t seek_rule_count;
    const struct seek_table *kept_seek_table; // whose points are wanted too; or NULL
    size_t padding_bytes;
};

struct flac_writer;

// Embedded by a writer that wraps the native stream in another container.
struct framing {
    // If the header's size has changed, this moves the frames itself.
    bool (*write_header)(struct flac_writer *flac, struct view native, struct failure *failure);
    void (*release)(struct framing *framing);
    uint64_t bytes; // of the output so far
};

struct flac_writer {
    struct writer writer;
    struct sink sink;
    struct stream_header header;
    size_t header_bytes;
    struct framing *framing; // or NULL

    // The owner may set these two.
    const uint8_t *md5;  // where a tap will leave it
    bool keeps_checksum; // by joining those of the segments
    uint32_t frames_checksum;
    uint32_t checksum; // the CRC-32 of the whole native stream, once it is finished
};

// Writes nothing yet. The outline's blocks must outlast the writer. Free it even after a failure.
bool flac_writer_init(struct flac_writer *flac, const struct flac_outline *outline,
                      struct sink sink, struct failure *failure);
void flac_writer_free(struct flac_writer *flac);

// Writes the header as it stands. Call it first if the sink cannot seek.
bool flac_writer_write_header(struct flac_writer *flac, struct failure *failure);

// Writes the header of a finished output again, after its blocks have changed. The padding
// makes up the difference if it may and can; otherwise the sink must move the frames.
bool flac_writer_revise_header(struct flac_writer *flac, bool keeps_padding,
                               struct failure *failure);

// For a framing, which replaces the functions of `writer`.
void flac_writer_count_frames(struct flac_writer *flac, const struct segment *segment);
bool flac_writer_finish(struct writer *writer, struct failure *failure);

static inline uint64_t flac_writer_bytes(const struct flac_writer *flac) {
    return flac->framing ? flac->framing->bytes : flac->header_bytes + flac->header.frame_bytes;
}
