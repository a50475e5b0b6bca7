// A seek table starts as a list of samples that people may seek to. As frames are added, each of
// these targets becomes a point at the start of the frame that holds it.
#pragma once

#include "base/failure.h"

enum { SEEK_POINT_BYTES = 18 };

struct seek_point {
    uint64_t sample, offset;
    uint32_t frame_samples;
};

// All zero is no table.
struct seek_table {
    // The points found so far overwrite the front of the sorted targets.
    struct seek_point *points;
    size_t found, next_target, target_count;
    size_t size; // points in the stored table; those not found are placeholders
};

struct seek_request {
    const flacuda_seek_rule *rules;
    size_t rule_count;
    const struct seek_table *kept; // an older table, whose points are wanted too; or NULL
    uint64_t samples;              // the stream's likely length; 0 leaves out the spaced points
    bool length_is_exact;
    uint32_t sample_rate;
    uint32_t fixed_block; // 0 if the block size varies
};

bool seek_table_init(struct seek_table *table, const struct seek_request *request,
                     struct failure *failure);
// Reads a stored table as one whose points are all found.
bool seek_table_load(struct seek_table *table, const uint8_t *body, size_t bytes,
                     struct failure *failure);
void seek_table_free(struct seek_table *table);

// Frames come in stream order; `offset` counts bytes from the first frame.
void seek_table_add_frame(struct seek_table *table, uint64_t sample, uint32_t samples,
                          uint64_t offset);

// Whether a stored table is the one that `request` would give for the same frames.
bool seek_table_meets(const struct seek_table *stored, const struct seek_request *request);

void seek_table_store(const struct seek_table *table, uint8_t *out);
