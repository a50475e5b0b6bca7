// Walks the frames of an ID3v2.2, 2.3 or 2.4 tag. After a damaged frame, the walk finds the next
// sound frame.
#pragma once

#include "base/failure.h"
#include "base/view.h"

enum { ID3V2_HEADER_BYTES = 10 };

// The size of the whole tag whose header opens `bytes`, or 0 if there is no such header.
size_t id3v2_size(struct view bytes);

struct id3_walk {
    unsigned version;
    bool frames_are_unsynchronised;
    uint8_t *bytes; // a copy of all that follows the header
    size_t count, at;
    size_t padding_start; // only zeros lie from here on
    bool skipped_bytes;   // some bytes were neither a frame nor padding
    enum { SIZES_UNKNOWN, SIZES_AS_SPECIFIED, SIZES_PLAIN } sizes; // as earlier frames have shown
};

struct id3_frame {
    char name[5];
    struct view body;    // lasts as long as the walk
    bool is_readable;    // false if the frame is compressed or encrypted, or its size is wrong
    bool may_lack_zeros; // its size has a second reading, which takes in some of the padding
};

// `tag` begins with a header. The caller frees `walk->bytes`.
bool id3_walk_begin(struct id3_walk *walk, struct view tag, struct failure *failure);
// False after the last frame.
bool id3_walk_next(struct id3_walk *walk, struct id3_frame *frame);
