#include "format/crc.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "format/frame.h"
#include "os/lock.h"

enum { SLICE = 16 };

// tables[n][byte] is the CRC of that byte followed by n zero bytes.
static uint16_t tables[SLICE][256];
static struct once tables_once = ONCE_INITIALIZER;

static void fill_tables(void) {
    for (uint32_t byte = 0; byte < 256; byte++)
        for (uint32_t zeros = 0, crc = 0; zeros < SLICE; zeros++) {
            crc = frame_crc16_add(crc, zeros ? 0 : byte);
            tables[zeros][byte] = (uint16_t)crc;
        }
}

static uint32_t add_by_table(uint32_t crc, const uint8_t *bytes, size_t count) {
    for (; count >= SLICE; count -= SLICE, bytes += SLICE) {
        uint32_t rest = 0;
        for (int i = 2; i < SLICE; i++)
            rest ^= tables[SLICE - 1 - i][bytes[i]];
        crc = rest ^ tables[SLICE - 1][bytes[0] ^ crc >> 8] ^
              tables[SLICE - 2][bytes[1] ^ (crc & 0xFF)];
    }
    while (count--)
        crc = (crc << 8 & 0xFFFF) ^ tables[0][crc >> 8 ^ *bytes++];
    return crc;
}

#ifdef __x86_64__
#define CARRY_LESS __attribute__((target("pclmul,ssse3")))

enum { CHAINS = 4, ROUND = CHAINS * SLICE }; // chains hide the multiplier's latency

CARRY_LESS static __m128i reverse_bytes(__m128i slice) {
    return _mm_shuffle_epi8(slice, _mm_set_epi64x(0x0001020304050607, 0x08090A0B0C0D0E0F));
}

CARRY_LESS static __m128i load_slice(const uint8_t *bytes) {
    return reverse_bytes(_mm_loadu_si128((const __m128i *)bytes));
}

// Replaces whole rounds of bytes with one that has the same remainder. Moving a slice on by a round
// multiplies it by x^512, for which that power's remainder can stand.
CARRY_LESS static void fold_rounds(const uint8_t *bytes, size_t count, uint8_t folded[ROUND]) {
    enum { X_TO_512 = 0x8107, X_TO_576 = 0x1446 }; // for a slice's low and high halves
    const __m128i powers = _mm_set_epi64x(X_TO_576, X_TO_512);
    __m128i chains[CHAINS] = {0};
    for (size_t at = 0; at < count; at += ROUND)
        for (int i = 0; i < CHAINS; i++)
            chains[i] = _mm_clmulepi64_si128(chains[i], powers, 0x00) ^
                        _mm_clmulepi64_si128(chains[i], powers, 0x11) ^
                        load_slice(bytes + at + i * SLICE);
    for (int i = 0; i < CHAINS; i++)
        _mm_storeu_si128((__m128i *)folded + i, reverse_bytes(chains[i]));
}
#endif

uint32_t crc16(const uint8_t *bytes, size_t count) {
    run_once(&tables_once, fill_tables);
#ifdef __x86_64__
    if (count >= 2 * ROUND && __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("ssse3")) {
        const size_t rest = count % ROUND;
        uint8_t folded[ROUND];
        fold_rounds(bytes, count - rest, folded);
        return add_by_table(add_by_table(0, folded, ROUND), bytes + count - rest, rest);
    }
#endif
    return add_by_table(0, bytes, count);
}
