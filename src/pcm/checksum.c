#include "pcm/checksum.h"

#include <string.h>

#include "base/isa.h"

enum { PAIRS = 4, ROW_WORDS = 2 * PAIRS, ROW_BYTES = 4 * ROW_WORDS, PREFETCH_BYTES = 4096 };

typedef uint64_t row __attribute__((vector_size(ROW_BYTES))); // of pairs of words

static uint64_t sum_bytes(const uint8_t *bytes, size_t count, size_t place) {
    uint64_t sum = 0;
    for (; count--; place++)
        sum += ((uint64_t)*bytes++ << place % 4 * 8) * checksum_weight((uint32_t)(place / 4));
    return sum;
}

// Running sums down the columns, and sums of those, count each row as often as there are rows left.
// That gives the weights without a multiplication. A pair of words is added whole, and its high
// word's share is taken out at the end.
PORTABLE uint64_t sum_rows(const uint8_t *bytes, size_t rows, uint32_t first_word) {
    row whole = {0}, high = {0}, wholes = {0}, highs = {0};
    for (const uint8_t *end = bytes + rows * ROW_BYTES; bytes < end; bytes += ROW_BYTES) {
        row pairs;
        memcpy(&pairs, bytes, sizeof pairs);
        __builtin_prefetch(bytes + PREFETCH_BYTES, 0, 2);
        wholes += whole += pairs;
        highs += high += pairs >> 32;
    }
    uint64_t sum = 0;
    for (uint32_t i = 0; i < PAIRS; i++) {
        const uint32_t word_after = first_word + (uint32_t)rows * ROW_WORDS + 2 * i;
        sum += (whole[i] - (high[i] << 32)) * checksum_weight(word_after) +
               high[i] * checksum_weight(word_after + 1) -
               (wholes[i] - (highs[i] << 32) + highs[i]) * 2 * ROW_WORDS;
    }
    return sum;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static uint64_t sum_rows_avx2(const uint8_t *bytes, size_t rows,
                                                              uint32_t first_word) {
    return sum_rows(bytes, rows, first_word);
}
#endif

static uint64_t sum_rows_fastest(const uint8_t *bytes, size_t rows, uint32_t first_word) {
#ifdef __x86_64__
    if (best_isa() >= ISA_AVX2)
        return sum_rows_avx2(bytes, rows, first_word);
#endif
    return sum_rows(bytes, rows, first_word);
}

uint64_t checksum(const uint8_t *bytes, size_t count, size_t place) {
    const size_t head = LESSER(-place % 4, count), rows = (count - head) / ROW_BYTES;
    const size_t tail = head + rows * ROW_BYTES;
    return sum_bytes(bytes, head, place) +
           sum_rows_fastest(bytes + head, rows, (uint32_t)((place + head) / 4)) +
           sum_bytes(bytes + tail, count - tail, place + tail);
}
