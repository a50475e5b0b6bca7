// The FLAC stream that a track becomes: its hash, where its next frame goes, and its header.
#pragma once

#include "engine/track.h"
#include "format/stream_header.h"
#include "pcm/md5.h"

struct stream {
    struct track *track;
    struct stream_header header;
    size_t header_bytes;
    bool hashed; // whether the header will hold an MD5
    MD5_CTX md5;
    uint32_t checksum; // of the frames so far
};

// Writes nothing yet. After a failure there is nothing to free.
bool stream_init(struct stream *stream, struct track *track, struct failure *failure);
void stream_free(struct stream *stream);

// Refuses a length that FLAC cannot count.
bool stream_check_length(const struct plan *plan, uint64_t samples, struct failure *failure);

// Writes what can be known of the header before the first frame.
bool stream_write_early_header(struct stream *stream, struct failure *failure);

// Takes the next frames in order, with their checksum if the track wants one. Returns the offset in
// the output where they belong.
uint64_t stream_add_segment(struct stream *stream, const struct job *job,
                            const struct segment *segment, uint32_t checksum);

// Call after the last frame. Writes the complete header, if the output is seekable.
bool stream_finish(struct stream *stream, struct track_summary *summary, struct failure *failure);
