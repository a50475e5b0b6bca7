// A stream's frames form a chain: each starts where the one before it ends, and nothing else says
// where. Audio can spell a header, or a whole frame, so only the chain tells true frames from
// false.
#pragma once

#include "decode/job.h"
#include "format/frame_header.h"
#include "format/streaminfo.h"
#include "os/source.h"

// The place before a frame.
struct frame_cursor {
    uint64_t offset;   // in the source
    uint64_t position; // of the frame's first sample
    uint64_t number;   // that its header should state
};

struct chain {
    struct source *source;
    struct streaminfo info;
    struct frame_cursor start;
    // Where the frames end, if they are numbered in order up to there, which lets a read jump. Or
    // 0.
    uint64_t end;
    uint32_t block;    // the samples in a frame, where headers count frames
    bool is_old_style; // headers count samples without saying so, as before FLAC 1.2
};

// The samples that a caller wants, and where the first of them goes.
struct wanted_samples {
    uint64_t start, end;
    uint32_t pcm_offset;
};

// Whether a frame with this header has the stream's format.
bool chain_admits(const struct chain *chain, const struct frame_header *header);

// Finds the first such header that starts from `from` and before `before`. Returns its place in
// `bytes`, or `before`.
size_t chain_find_header(const struct chain *chain, struct view bytes, size_t from, size_t before,
                         struct frame_header *header);

// More than any encoder spends on this many samples, though the format sets no such limit.
size_t chain_frame_room(const struct chain *chain, uint32_t samples);

// The same, or more if STREAMINFO says so. It is believed up to the room for the largest block.
size_t chain_frame_limit(const struct chain *chain, uint32_t samples);

// The place before a frame at `offset`, reckoned by its number from an earlier place.
struct frame_cursor chain_reckon(const struct chain *chain, struct frame_cursor earlier,
                                 uint64_t offset, const struct frame_header *header);

// The place after the frame of `bytes` at `cursor`.
struct frame_cursor chain_step(const struct chain *chain, struct frame_cursor cursor,
                               const struct frame_header *header, size_t bytes);

// Says which samples of the frame at `position` are wanted, and where they go.
struct coded_frame chain_clip(const struct chain *chain, uint64_t position, uint32_t samples,
                              struct wanted_samples wanted);
