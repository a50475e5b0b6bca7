#include "core/md5.h"

#include <string.h>

#include "base/portable.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the lanes load little-endian words");

// floor(2^32 * |sin(step + 1)|)
static const uint32_t md5_sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};
static const uint8_t md5_shifts[4][4] = {
    {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
static const uint8_t md5_first_word[4] = {0, 1, 5, 0}, md5_word_step[4] = {1, 5, 3, 7};

enum { PREFETCH_BYTES = 256 };

#define FULLY_UNROLLED _Pragma("GCC unroll 64")

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vector){__VA_ARGS__})
#endif

// Keeps the compiler from reordering a sum into a longer chain of dependent steps.
#ifdef __x86_64__
#define SETTLE(value) __asm__("" : "+v"(value))
#else
#define SETTLE(value) (void)(value)
#endif

#define LANES 4
#define TARGET
#define FUNCTION compress_plain
#define ZIP_LOW 0, 4, 1, 5
#define ZIP_HIGH 2, 6, 3, 7
#include "core/md5_lanes.h"

#ifdef __x86_64__
#define LANES 8
#define TARGET __attribute__((target("avx2")))
#define FUNCTION compress_avx2
#define ZIP_LOW 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_HIGH 4, 12, 5, 13, 6, 14, 7, 15
#include "core/md5_lanes.h"

#define LANES 16
#define TARGET __attribute__((target("avx512f")))
#define FUNCTION compress_avx512
#define ZIP_LOW 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define ZIP_HIGH 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#include "core/md5_lanes.h"
#endif

static const struct {
    unsigned lanes;
    void (*compress)(const struct md5_input *inputs, unsigned count, size_t blocks);
} kernels[] = {
    [CPU_PLAIN] = {4, compress_plain},
#ifdef __x86_64__
    [CPU_AVX2] = {8, compress_avx2},
    [CPU_AVX512] = {MD5_MAX_LANES, compress_avx512},
#endif
};

unsigned md5_lane_count(enum cpu_isa isa) {
    return kernels[isa].lanes;
}

static void skip(struct md5_input *input, size_t bytes) {
    input->data += bytes;
    input->bytes -= bytes;
}

static void update_alone(struct md5_input *input, size_t bytes) {
    MD5_Update(input->state, input->data, bytes);
    skip(input, bytes);
}

// OpenSSL keeps the length in bits, in two words.
static void count_as_hashed(struct md5_input *input, size_t bytes) {
    MD5_CTX *state = input->state;
    const uint64_t bits = ((uint64_t)state->Nh << 32 | state->Nl) + 8 * (uint64_t)bytes;
    state->Nl = (uint32_t)bits;
    state->Nh = (uint32_t)(bits >> 32);
    skip(input, bytes);
}

// Finishes the streams that have no whole block left, and returns how many others there are.
static unsigned drop_finished(struct md5_input *inputs, unsigned count) {
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++)
        if (inputs[i].bytes < MD5_CBLOCK)
            update_alone(&inputs[i], inputs[i].bytes);
        else
            inputs[kept++] = inputs[i];
    return kept;
}

void md5_update_many(enum cpu_isa isa, struct md5_input *inputs, unsigned count) {
    // The lanes start at a block boundary.
    for (unsigned i = 0; i < count; i++) {
        const size_t missing = (MD5_CBLOCK - inputs[i].state->num) % MD5_CBLOCK;
        update_alone(&inputs[i], LESSER(missing, inputs[i].bytes));
    }
    while ((count = drop_finished(inputs, count)) > 1) {
        size_t blocks = SIZE_MAX;
        for (unsigned i = 0; i < count; i++)
            blocks = LESSER(blocks, inputs[i].bytes / MD5_CBLOCK);
        kernels[isa].compress(inputs, count, blocks);
        for (unsigned i = 0; i < count; i++)
            count_as_hashed(&inputs[i], blocks * MD5_CBLOCK);
    }
    if (count)
        update_alone(inputs, inputs->bytes);
}
