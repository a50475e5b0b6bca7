// Opens any supported container and reads it as canonical PCM.
#pragma once

#include <stdatomic.h>

#include "base/warnings.h"
#include "format/metadata.h"
#include "format/seek_table.h"
#include "format/streaminfo.h"
#include "os/file.h"

struct input_options {
    const flacuda_raw_format *raw; // NULL: the input has a header
    const char *charset;           // of text that states none; or NULL
    bool ignore_chunk_sizes, trust_chunk_sizes, trust_frames;
    bool no_channel_map;
    bool is_test; // nothing will be written, so no metadata counts as left behind
    // Takes the length that a pipe's header states as final, and fails if more audio follows.
    // Otherwise a pipe's length is unknown, so that a wrong one can be repaired.
    bool needs_length;
    enum { FOREIGN_DROP, FOREIGN_KEEP_IF_PRESENT, FOREIGN_KEEP } foreign_metadata;
    const atomic_bool *cancelled; // a read that waits on a pipe gives up soon after this is set
};

// What a FLAC input says of its own frames.
struct stored_flac {
    struct streaminfo info;
    struct seek_table seek_table;
    uint64_t frames_start, frames_end; // offsets in the input; in a pipe the end is not known
};

// Warnings and `metadata_left_behind` are final only after input_finish.
struct input_facts {
    struct audio_format format;
    uint64_t samples;          // or FLACUDA_UNKNOWN_LENGTH
    uint64_t expected_samples; // where the length is unknown, what the header claims; or 0
    bool random_access;        // reads may come in any order, from several threads at once
    bool is_flac;
    struct stored_flac flac;
    struct block_list blocks;  // the tags, pictures and so on to carry over; callers may add more
    size_t padding_bytes;      // the padding that a FLAC input had
    bool metadata_left_behind; // something that people would miss is not in `blocks`
    bool text_was_converted;   // `blocks` has text in UTF-8 that a FLAC input had otherwise
    bool audio_left_behind;    // bytes that may be audio were not read
    bool width_in_doubt;       // the header allows two sizes for a sample, so they may be misread
    struct warnings warnings;
};

struct input;

// Borrows `file`, which may be a pipe, until input_close; it opens no other descriptor.
struct input *input_open(struct file file, const struct input_options *options,
                         struct failure *failure);
void input_close(struct input *input);

struct input_facts *input_facts(struct input *input);
// A file's size, or what has come through a pipe so far.
uint64_t input_bytes(const struct input *input);

// Reads `samples` samples from `position` into `pcm`, which has room for exactly those. `*got` is
// smaller only at the end of audio whose length was unknown. Without random access, positions only
// move forward; a gap is skipped.
bool input_read(struct input *input, uint64_t position, size_t samples, uint8_t *pcm, size_t *got,
                struct failure *failure);

// Call after the last read. Checks what only the end can show: a FLAC input's MD5, and what follows
// the audio in a pipe. It checks nothing if the reads stopped short of the end.
bool input_finish(struct input *input, struct failure *failure);
