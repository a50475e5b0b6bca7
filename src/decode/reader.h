// Follows a stream's chain of frames, and gives its samples. It decodes them itself, or accepts
// frames that were guessed ahead and decoded by a back end. Either way it takes a frame only if
// that starts where the one before it ended.
#pragma once

#include "decode/guess.h"
#include "decode/probe.h"
#include "decode/verify.h"

// What lies at the cursor when a read comes up short.
enum obstacle {
    NO_OBSTACLE,
    NO_FRAME, // the end of the frames, or a frame that has lost its first bytes
    DAMAGED_FRAME,
    CUT_FRAME,     // the source ends inside it
    LATER_FRAME,   // its number shows that some are missing
    EARLIER_FRAME, // its number has been passed, and the header's count leaves no room for it
    FOREIGN_FRAME, // it has another format
};

struct frame_reader {
    struct chain chain;
    struct frame_cursor cursor; // before the frame that holds the next sample
    uint64_t reached;           // the end of the samples given so far
    enum obstacle obstacle;
    // The first sample at which it took a frame whose number had been passed, or 0. That is a
    // repeat, or new audio with a wrong number: only the stream's count or MD5 can tell.
    uint64_t stepped_back;

    bool asks_libflac; // to agree on every sample; the owner may set this
    struct verifier *verifier;

    struct probe probe;
    struct frame_batch batch;
    uint64_t streak; // the samples that its own guesses have got right in a row

    // Set by frame_reader_begin_guessing. From then on, one thread may guess while another reads.
    struct frame_cursor guess_cursor;
};

// The frames start at `offset`. Rest the reader when done, even after a failure.
bool frame_reader_init(struct frame_reader *reader, struct source *source,
                       const struct streaminfo *info, uint64_t offset, struct failure *failure);

// Frees its memory. It can still be read.
void frame_reader_rest(struct frame_reader *reader);

// Reads canonical PCM. `*got` is short only at an obstacle. A frame that the samples end inside is
// decoded again by the next read, so reads should be long. Only a source that can seek can go back.
bool frame_reader_read(struct frame_reader *reader, uint64_t position, size_t samples, uint8_t *pcm,
                       size_t *got, struct failure *failure);

// Makes `guess_cursor` ready for guess_frames, from this sample on. The source must be able to
// seek.
bool frame_reader_begin_guessing(struct frame_reader *reader, uint64_t position,
                                 struct failure *failure);

// Takes the frames of a guess that has been decoded into `pcm`, as far as they carry the chain on.
// `*got` counts the wanted samples that they hold; the rest must be read.
bool frame_reader_accept(struct frame_reader *reader, const struct frame_batch *batch,
                         const struct frame_guess *guess, const uint8_t *pcm, size_t *got,
                         struct failure *failure);
