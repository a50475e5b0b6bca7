// MD5 of several streams at once, each in a SIMD lane.
#include <string.h>

#include "pcm/md5.h"
#include "pcm/md5_steps.h"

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
#include "pcm/md5_lanes.h"

#ifdef __x86_64__
#define LANES 8
#define TARGET __attribute__((target("avx2")))
#define FUNCTION compress_avx2
#define ZIP_LOW 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_HIGH 4, 12, 5, 13, 6, 14, 7, 15
#include "pcm/md5_lanes.h"

#define LANES 16
#define TARGET __attribute__((target("avx512f")))
#define FUNCTION compress_avx512
#define ZIP_LOW 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define ZIP_HIGH 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#include "pcm/md5_lanes.h"
#endif

static const struct {
    unsigned lanes;
    void (*compress)(const struct md5_input *inputs, unsigned count, size_t blocks);
} kernels[] = {
    [ISA_PLAIN] = {4, compress_plain},
#ifdef __x86_64__
    [ISA_AVX2] = {8, compress_avx2},
    [ISA_AVX512] = {MD5_MAX_LANES, compress_avx512},
#endif
};

unsigned md5_lane_count(enum isa isa) {
    return kernels[isa].lanes;
}

static void skip(struct md5_input *input, size_t bytes) {
    input->data += bytes;
    input->bytes -= bytes;
}

static void update_alone(struct md5_input *input, size_t bytes) {
    md5_update(input->state, input->data, bytes);
    skip(input, bytes);
}

// Finishes the streams that have no whole block left, and returns how many others there are.
static unsigned drop_finished(struct md5_input *inputs, unsigned count) {
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++)
        if (inputs[i].bytes < MD5_BLOCK_BYTES)
            update_alone(&inputs[i], inputs[i].bytes);
        else
            inputs[kept++] = inputs[i];
    return kept;
}

void md5_update_many(enum isa isa, struct md5_input *inputs, unsigned count) {
    // The lanes start at a block boundary.
    for (unsigned i = 0; i < count; i++) {
        const size_t missing = -inputs[i].state->bytes % MD5_BLOCK_BYTES;
        update_alone(&inputs[i], LESSER(missing, inputs[i].bytes));
    }
    while ((count = drop_finished(inputs, count)) > 1) {
        size_t blocks = SIZE_MAX;
        for (unsigned i = 0; i < count; i++)
            blocks = LESSER(blocks, inputs[i].bytes / MD5_BLOCK_BYTES);
        kernels[isa].compress(inputs, count, blocks);
        for (unsigned i = 0; i < count; i++) {
            inputs[i].state->bytes += blocks * MD5_BLOCK_BYTES;
            skip(&inputs[i], blocks * MD5_BLOCK_BYTES);
        }
    }
    if (count)
        update_alone(inputs, inputs->bytes);
}
