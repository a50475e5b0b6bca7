#include "pcm/md5.h"

#include "base/bytes.h"
#include "pcm/md5_steps.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a block's words are little-endian");

// Only `b` is fresh from the last step, so all that can be done without it comes first.
PORTABLE uint32_t step_sum(unsigned step, uint32_t sum, uint32_t b, uint32_t c, uint32_t d) {
    // The second round's two terms share no bit, so the one without `b` can be added early.
    const bool in_halves = step / 16 == 1;
    sum += md5_sine(step) + (in_halves ? c & ~d : 0);
    __asm__("" : "+r"(sum)); // keeps the compiler from reordering the sum
    return sum + (in_halves ? b & d : MD5_MIX(step, b, c, d));
}

static void compress(uint32_t sums[restrict 4], const uint8_t *data, size_t blocks) {
    for (; blocks; blocks--, data += MD5_BLOCK_BYTES) {
        uint32_t a = sums[0], b = sums[1], c = sums[2], d = sums[3];
#pragma GCC unroll 64
        for (unsigned step = 0; step < MD5_STEPS; step++) {
            uint32_t word;
            memcpy(&word, data + sizeof word * md5_word(step), sizeof word);
            const uint32_t sum = step_sum(step, a + word, b, c, d);
            a = d;
            d = c;
            c = b;
            b += sum << md5_shift(step) | sum >> (32 - md5_shift(step));
        }
        sums[0] += a;
        sums[1] += b;
        sums[2] += c;
        sums[3] += d;
    }
}

struct md5 md5_start(void) {
    return (struct md5){.sums = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}};
}

void md5_update(struct md5 *md5, const uint8_t *data, size_t bytes) {
    while (bytes) {
        const size_t held = md5->bytes % MD5_BLOCK_BYTES;
        size_t taken = bytes - bytes % MD5_BLOCK_BYTES;
        if (taken && !held) {
            compress(md5->sums, data, taken / MD5_BLOCK_BYTES);
        } else {
            taken = LESSER(bytes, MD5_BLOCK_BYTES - held);
            memcpy(md5->pending + held, data, taken);
            compress(md5->sums, md5->pending, (held + taken) / MD5_BLOCK_BYTES);
        }
        md5->bytes += taken;
        data += taken;
        bytes -= taken;
    }
}

void md5_digest(const struct md5 *md5, uint8_t digest[MD5_BYTES]) {
    // A set bit, and zeros until the length in bits ends a block.
    uint8_t padding[MD5_BLOCK_BYTES + 8] = {0x80};
    const size_t before_length = MD5_BLOCK_BYTES - (md5->bytes + 8) % MD5_BLOCK_BYTES;
    store_le(padding + before_length, 8 * md5->bytes, 8);
    struct md5 padded = *md5;
    md5_update(&padded, padding, before_length + 8);
    memcpy(digest, padded.sums, MD5_BYTES);
}

void md5_of(const void *data, size_t bytes, uint8_t digest[MD5_BYTES]) {
    struct md5 md5 = md5_start();
    md5_update(&md5, data, bytes);
    md5_digest(&md5, digest);
}
