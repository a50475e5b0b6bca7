// SHA-256 (FIPS 180-4), plainly and slowly, so that the golden test needs no library on any target.
#pragma once

#include <math.h>
#include <stdio.h>

#include "base/bytes.h"

enum { SHA256_TEXT = 2 * 32 + 1 };

struct sha256 {
    uint32_t sums[8], constants[64];
    uint8_t block[64];
    uint64_t bytes;
};

static inline uint32_t fraction_bits(double value) {
    return (uint32_t)ldexp(value - floor(value), 32);
}

// The constants come from the roots of the first primes.
static inline struct sha256 sha256_start(void) {
    struct sha256 hash = {0};
    for (unsigned number = 2, found = 0; found < 64; number++) {
        unsigned factor = 2;
        while (number % factor)
            factor++;
        if (factor < number)
            continue;
        if (found < 8)
            hash.sums[found] = fraction_bits(sqrt(number));
        hash.constants[found++] = fraction_bits(cbrt(number));
    }
    return hash;
}

static inline uint32_t rotations(uint32_t word, unsigned first, unsigned second) {
    return (word >> first | word << (32 - first)) ^ (word >> second | word << (32 - second));
}

static inline void sha256_compress(struct sha256 *hash) {
    uint32_t w[64], v[8];
    memcpy(v, hash->sums, sizeof v);
    for (size_t t = 0; t < 64; t++) {
        w[t] = t < 16 ? (uint32_t)load_be(hash->block + 4 * t, 4)
                      : (rotations(w[t - 2], 17, 19) ^ w[t - 2] >> 10) + w[t - 7] +
                            (rotations(w[t - 15], 7, 18) ^ w[t - 15] >> 3) + w[t - 16];
        const uint32_t a = v[0], e = v[4];
        const uint32_t first = v[7] + (rotations(e, 6, 11) ^ (e >> 25 | e << 7)) +
                               ((e & v[5]) ^ (~e & v[6])) + hash->constants[t] + w[t];
        const uint32_t second =
            (rotations(a, 2, 13) ^ (a >> 22 | a << 10)) + ((a & (v[1] ^ v[2])) ^ (v[1] & v[2]));
        for (int i = 7; i > 0; i--)
            v[i] = v[i - 1];
        v[0] = first + second;
        v[4] += first;
    }
    for (int i = 0; i < 8; i++)
        hash->sums[i] += v[i];
}

static inline void sha256_update(struct sha256 *hash, const uint8_t *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        hash->block[hash->bytes++ % 64] = data[i];
        if (hash->bytes % 64 == 0)
            sha256_compress(hash);
    }
}

static inline void sha256_finish(struct sha256 *hash, char text[SHA256_TEXT]) {
    uint8_t padding[64 + 8] = {0x80};
    const size_t before_length = 64 - (hash->bytes + 8) % 64;
    store_be(padding + before_length, 8 * hash->bytes, 8);
    sha256_update(hash, padding, before_length + 8);
    for (size_t i = 0; i < 8; i++)
        snprintf(text + 8 * i, 9, "%08X", hash->sums[i]);
}
