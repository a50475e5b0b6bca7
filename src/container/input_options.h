// How an input is to be read.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "flacuda.h"

struct input_options {
    const flacuda_raw_format *raw; // NULL: the input has a header
    const char *charset;           // of text that states none; or NULL
    const uint64_t *ogg_serial;    // of the only Ogg stream to read; or NULL
    bool ignore_chunk_sizes, trust_chunk_sizes, trust_frames;
    bool no_channel_map;
    bool is_test;    // nothing will be written, so no metadata counts as left behind
    bool drops_tags; // the output has no place for them, so their text need not be sound
    // What reading a FLAC input does at damage. It can go on, with silence for what is lost, and
    // then either fail at the end or succeed. input_facts.flac.health lists what it met.
    enum { DAMAGE_FAILS, DAMAGE_IS_LISTED, DAMAGE_IS_SALVAGED } on_damage;
    // When libFLAC must decode a FLAC input too, and agree.
    enum { LIBFLAC_NEVER, LIBFLAC_WITHOUT_MD5, LIBFLAC_ALWAYS } asks_libflac;
    flacuda_health *header_health; // may be NULL; set if a FLAC input cannot even be opened
    // Takes the length that a pipe's header states as final, and fails if more audio follows.
    // Otherwise a pipe's length is unknown, so that a wrong one can be repaired.
    bool needs_length;
    enum { FOREIGN_DROP, FOREIGN_KEEP_IF_PRESENT, FOREIGN_KEEP } foreign_metadata;
    const atomic_bool *cancelled; // a read that waits on a pipe gives up soon after this is set
};
