// Keeps the bits just ahead of a reader in shared memory. A warp's lanes read different frames, so
// if they went to device memory, every code would wait for some lane's cache miss.
#pragma once

#include "bit_reader.cuh"

namespace decoder {

enum {
    CHUNK_WORDS = FLAC_CHUNK_BYTES / 4,
    WINDOW_WORDS = 4 * CHUNK_WORDS,
    WINDOW_REACH = 24, // words that `cover` promises
};

// A ring for each lane, in a bank of its own. The last row repeats the first.
typedef uint32_t window_rings[WINDOW_WORDS + 1][WARP];

struct chunk {
    uint4 quads[CHUNK_WORDS / 4];
};

struct bit_window {
    uint32_t *ring;
    uint32_t end = 0; // the index of the first word that is not yet in the ring

    MEMBER explicit bit_window(window_rings &rings) : ring(&rings[0][lane_index()]) {
    }

    // The 32 bits from a place on.
    MEMBER uint32_t peek(uint32_t place) const {
        const uint32_t *word = ring + place / 32 % WINDOW_WORDS * WARP;
        return __funnelshift_l(word[WARP], word[0], place);
    }

    MEMBER bool has_room(const bit_reader &reader) const {
        return end + CHUNK_WORDS <= reader.place / 32 + WINDOW_WORDS;
    }

    // Fetching and appending are apart so that work between them can hide the wait.
    MEMBER chunk fetch(const bit_reader &reader) const {
        const uint32_t first = LESSER(end, reader.limit / 32 / CHUNK_WORDS * CHUNK_WORDS);
        chunk next;
        UNROLLED
        for (uint32_t i = 0; i < CHUNK_WORDS / 4; i++)
            next.quads[i] = __ldg((const uint4 *)(reader.words + first) + i);
        return next;
    }

    MEMBER void append(const chunk &next) {
        uint32_t *row = ring + end % WINDOW_WORDS * WARP;
        UNROLLED
        for (uint32_t i = 0; i < CHUNK_WORDS / 4; i++) {
            row[(4 * i + 0) * WARP] = swap_bytes(next.quads[i].x);
            row[(4 * i + 1) * WARP] = swap_bytes(next.quads[i].y);
            row[(4 * i + 2) * WARP] = swap_bytes(next.quads[i].z);
            row[(4 * i + 3) * WARP] = swap_bytes(next.quads[i].w);
        }
        if (end % WINDOW_WORDS == 0)
            ring[WINDOW_WORDS * WARP] = swap_bytes(next.quads[0].x);
        end += CHUNK_WORDS;
    }

    // Waits, if need be, until the ring holds WINDOW_REACH words from the reader's on.
    MEMBER void cover(const bit_reader &reader) {
        ROLLED
        while (end < reader.place / 32 + WINDOW_REACH) {
            end = GREATER(end, reader.place / 32 / CHUNK_WORDS * CHUNK_WORDS);
            append(fetch(reader));
        }
    }
};

} // namespace decoder
