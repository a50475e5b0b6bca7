// Keeps the bits just ahead of a reader in shared memory. A warp's lanes read different frames, so
// if they went to device memory, every code would wait for some lane's cache miss.
#pragma once

#include "bit_reader.cuh"

namespace decoder {

enum {
    LINE_WORDS = FLAC_LINE_BYTES / 4,
    WINDOW_WORDS = 8 * LINE_WORDS,
    WINDOW_REACH = 37, // words that `cover` promises
};

// A ring for each lane, in a bank of its own. The last row repeats the first.
typedef uint32_t window_rings[WINDOW_WORDS + 1][WARP];

struct line {
    uint32_t first; // the index of its first word
    uint4 quads[LINE_WORDS / 4];
};

// The index of the first word of the line that holds a place.
PORTABLE uint32_t line_of(uint32_t place) {
    return place / 32 / LINE_WORDS * LINE_WORDS;
}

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

    // A full ring takes its last line again, which costs less than a branch.
    MEMBER line fetch(const bit_reader &reader) const {
        const uint32_t oldest = line_of(reader.place);
        line next;
        next.first = LESSER(GREATER(end, oldest), oldest + WINDOW_WORDS - LINE_WORDS);
        const uint32_t first = LESSER(next.first, line_of(reader.limit));
        UNROLLED
        for (uint32_t i = 0; i < LINE_WORDS / 4; i++)
            next.quads[i] = __ldg((const uint4 *)(reader.words + first) + i);
        return next;
    }

    MEMBER void append(const line &next) {
        uint32_t *row = ring + next.first % WINDOW_WORDS * WARP;
        UNROLLED
        for (uint32_t i = 0; i < LINE_WORDS / 4; i++) {
            row[(4 * i + 0) * WARP] = swap_bytes(next.quads[i].x);
            row[(4 * i + 1) * WARP] = swap_bytes(next.quads[i].y);
            row[(4 * i + 2) * WARP] = swap_bytes(next.quads[i].z);
            row[(4 * i + 3) * WARP] = swap_bytes(next.quads[i].w);
        }
        if (next.first % WINDOW_WORDS == 0)
            ring[WINDOW_WORDS * WARP] = swap_bytes(next.quads[0].x);
        end = next.first + LINE_WORDS;
    }

    // Waits, if need be, until the ring holds WINDOW_REACH words from the reader's on. Returns a
    // line that is still on its way, to be appended after work that hides the wait.
    MEMBER line cover(const bit_reader &reader) {
        line next = fetch(reader);
        ROLLED
        while (end < reader.place / 32 + WINDOW_REACH) {
            append(next);
            next = fetch(reader);
        }
        return next;
    }
};

} // namespace decoder
