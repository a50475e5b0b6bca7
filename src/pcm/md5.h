// MD5 is serial within a stream, but a SIMD lane hashes about as fast as a whole core does. So one
// stream goes through OpenSSL, and several go side by side.
#pragma once

// OpenSSL's older calls expose the state, which the lanes share, and take no time to start up.
#define OPENSSL_API_COMPAT 0x10101000L
#include <openssl/md5.h>

#include "base/isa.h"
#include "base/portable.h"

enum { MD5_MAX_LANES = 16 };

struct md5_input {
    MD5_CTX *state;
    const uint8_t *data;
    size_t bytes;
};

// How many streams cost the time of one.
unsigned md5_lane_count(enum isa isa);

// MD5_Update for each of at most md5_lane_count different streams. Consumes `inputs`.
void md5_update_many(enum isa isa, struct md5_input *inputs, unsigned count);
