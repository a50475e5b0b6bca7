// What a reader has to tell: the facts, its warnings, and its reasons for refusing an input.
#pragma once

#include "container/input.h"

// The limits on an input. Real files have a few dozen chunks, and a few MiB of cover art. Those
// on FLAC's own blocks, which bind the writer too, are in format/stream_header.h.
enum {
    MAX_CHUNKS = 10000,
    MAX_CARRIED_TAGS = 4096,
    MAX_METADATA_BYTES = 64 << 20,
};

struct report {
    struct input_facts facts;
    uint64_t metadata_bytes;
    bool misses_nothing; // in a test, and while what is read is also kept as foreign metadata
    char *left_behind;   // the warning that lists what was left behind
};

#define report_add_warning(report, ...) warnings_add(&(report)->facts.warnings, __VA_ARGS__)
// Adds an item to the warning about metadata that the FLAC file will lack.
void report_left_behind(struct report *report, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Counts metadata that is about to be held in memory against the limit.
bool report_metadata_bytes(struct report *report, uint64_t bytes, struct failure *failure);

// These refuse audio that FLAC cannot hold.
bool report_format(struct report *report, struct audio_format format, struct failure *failure);
bool report_length(struct report *report, uint64_t samples, struct failure *failure);

bool refuse_unknown_kind(struct failure *failure);
bool refuse_early_end(struct failure *failure);
bool refuse_too_many_parts(struct failure *failure);
// Each of these names a command that would make the audio acceptable.
bool refuse_float(struct failure *failure);
bool refuse_lossy(struct failure *failure, const char *codec);
bool refuse_container(struct failure *failure, const char *container);
// For a coding that may be lossless, or is unknown.
bool refuse_coding(struct failure *failure, const char *coding);

// Makes four bytes of a file safe to show.
void printable_name(char name[5], const void *bytes);
