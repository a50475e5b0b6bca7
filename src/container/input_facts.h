// What the reader of an input has found out about it.
#pragma once

#include "base/warnings.h"
#include "container/flac_health.h"
#include "format/metadata.h"
#include "format/seek_table.h"
#include "format/streaminfo.h"

// What a FLAC input says of its own frames.
struct stored_flac {
    struct streaminfo info;
    struct seek_table seek_table;
    uint64_t frames_start, frames_end; // offsets in the input; in a pipe the end is not known
    uint64_t last_frame;               // its offset, where the length looks right
    struct flac_health health;         // final only after input_finish
};

// Warnings and `metadata_left_behind` are final only after input_finish.
struct input_facts {
    struct audio_format format;
    uint64_t samples;          // or FLACUDA_UNKNOWN_LENGTH
    uint64_t expected_samples; // where the length is unknown, what the header claims; or 0
    bool random_access;        // reads may come in any order, from several threads at once
    bool is_flac;
    bool is_ogg, is_chain; // `flac` then has the offsets that the first link would have on its own
    uint32_t ogg_serial;
    struct stored_flac flac;
    struct block_list blocks;  // the tags, pictures and so on to carry over; callers may add more
    size_t padding_bytes;      // the padding that a FLAC input had
    bool metadata_left_behind; // something that people would miss is not in `blocks`
    bool text_was_converted;   // `blocks` has text in UTF-8 that a FLAC input had otherwise
    bool audio_left_behind;    // bytes that may be audio were not read
    bool width_in_doubt;       // the header allows two sizes for a sample, so they may be misread
    struct warnings warnings;
};
