// MD5 (RFC 1321). It is serial within a stream, but a SIMD lane hashes about as fast as a whole
// core does, so several streams can go side by side.
#pragma once

#include "base/isa.h"
#include "base/portable.h"
#include "format/streaminfo.h"

enum { MD5_BLOCK_BYTES = 64, MD5_MAX_LANES = 16 };

struct md5 {
    uint32_t sums[4];
    uint64_t bytes;                   // taken so far
    uint8_t pending[MD5_BLOCK_BYTES]; // those after the last whole block
};

struct md5 md5_start(void);
void md5_update(struct md5 *md5, const uint8_t *data, size_t bytes);
// Of the bytes taken so far. More may follow.
void md5_digest(const struct md5 *md5, uint8_t digest[MD5_BYTES]);

// All three in one.
void md5_of(const void *data, size_t bytes, uint8_t digest[MD5_BYTES]);

struct md5_input {
    struct md5 *state;
    const uint8_t *data;
    size_t bytes;
};

// How many streams cost the time of one.
unsigned md5_lane_count(enum isa isa);

// md5_update for each of at most md5_lane_count different streams. Consumes `inputs`.
void md5_update_many(enum isa isa, struct md5_input *inputs, unsigned count);
