// Where block sizes vary, true sizes choose a span's blocks, in a series of contests. Each lists
// other blocks for the span, and has them searched. Wherever they cover the same samples as the
// blocks kept so far, in fewer bytes, they replace those. So no contest makes a span larger.
//
// The kept blocks lie in a table of SPAN_BLOCKS entries, each at its start divided by the plan's
// min_block. The other entries have no samples.
#pragma once

#include "encode/model/subframe.h"

struct block {
    uint32_t start, samples; // in its span
    uint32_t bytes;          // of its frame
};

// Before the first contest, a span is one kept block of so many bytes, which anything beats.
#define UNSEARCHED_BYTES UINT32_MAX

enum contest_kind {
    CONTEST_PRICED, // the cheapest path: see split.h
    CONTEST_NUDGE,  // the kept blocks, with every other boundary moved
    CONTEST_JOIN,   // the kept blocks, joined in pairs
    CONTEST_AGAIN,  // the kept blocks, searched harder
    CONTEST_GRID,   // the blocks of a level whose size is fixed
};

struct contest {
    uint32_t kind;
    int32_t distance;    // of a nudge
    uint32_t first_pair; // for a nudge or a join: 0 or 1, the block that the first pair starts with
};

// Block boundaries lie at multiples of this.
enum { BOUNDARY_STEP = 16 };

// Fills in the plan's contest number `index`, and the plan that its blocks are searched by. False
// after the last.
bool plan_contest(const struct plan *plan, uint32_t index, struct contest *contest,
                  struct plan *search);

PORTABLE uint32_t block_end(struct block block) {
    return block.start + block.samples;
}

PORTABLE struct block block_between(uint32_t start, uint32_t end) {
    const struct block block = {start, end - start, 0};
    return block;
}

PORTABLE uint32_t kept_place(const struct plan *plan, uint32_t start) {
    return start / plan->min_block;
}

PORTABLE bool is_allowed_length(const struct plan *plan, uint32_t samples) {
    return samples >= plan->min_block && samples <= plan->max_block;
}

PORTABLE uint32_t list_changed_pairs(const struct plan *plan, struct contest contest,
                                     const struct block *kept, uint32_t samples,
                                     struct block *listed) {
    uint32_t count = 0, start = contest.first_pair ? block_end(kept[0]) : 0;
    while (start < samples) {
        const uint32_t middle = block_end(kept[kept_place(plan, start)]);
        if (middle == samples)
            break;
        const uint32_t end = block_end(kept[kept_place(plan, middle)]);
        const uint32_t moved = middle + (uint32_t)contest.distance;
        if (contest.kind == CONTEST_JOIN) {
            if (is_allowed_length(plan, end - start))
                listed[count++] = block_between(start, end);
        } else if (is_allowed_length(plan, moved - start) && is_allowed_length(plan, end - moved)) {
            listed[count++] = block_between(start, moved);
            listed[count++] = block_between(moved, end);
        }
        start = end;
    }
    return count;
}

// Lists a contest's blocks in order, and returns how many: at most SPAN_BLOCKS. `path` has the
// length, in granules, of the first block of the cheapest path from each granule.
PORTABLE uint32_t list_challengers(const struct plan *plan, struct contest contest,
                                   const struct block *kept, const uint8_t *path, uint32_t samples,
                                   struct block *listed) {
    if (contest.kind == CONTEST_NUDGE || contest.kind == CONTEST_JOIN)
        return list_changed_pairs(plan, contest, kept, samples, listed);
    uint32_t count = 0;
    for (uint32_t start = 0; start < samples; start = block_end(listed[count++])) {
        const uint32_t length =
            contest.kind == CONTEST_PRICED ? path[start / plan->min_block] * plan->min_block
            : contest.kind == CONTEST_GRID ? plan->grid_block
                                           : kept[kept_place(plan, start)].samples;
        listed[count] = block_between(start, LESSER(start + length, samples));
    }
    return count;
}

// The bytes of a searched block's frame. `position` is its span's, in the stream.
PORTABLE uint32_t frame_bytes(const struct plan *plan, uint64_t position, struct block block,
                              const struct subframe *subframes) {
    const enum stereo_mode mode = select_stereo_mode(plan, subframes);
    uint32_t bits = 0;
    for (uint32_t channel = 0; channel < plan->format.channels; channel++)
        bits += subframes[stored_signal(mode, channel)].size;
    uint8_t header[FRAME_MAX_HEADER_BYTES];
    return frame_write_header(header, plan->format, 0, position + block.start, block.samples,
                              mode) +
           DIVIDE_UP(bits, 8) + FRAME_CRC_BYTES;
}

// Sets the first of the `listed` blocks against the kept ones, up to the next boundary that both
// have. Returns how many that took. If they lose, they are left with no samples.
PORTABLE uint32_t settle_stretch(const struct plan *plan, struct block *kept,
                                 struct block *listed) {
    uint32_t count = 0, kept_end = listed->start, listed_end = kept_end;
    uint64_t kept_bytes = 0, listed_bytes = 0;
    do {
        if (listed_end <= kept_end) {
            listed_bytes += listed[count].bytes;
            listed_end += listed[count++].samples;
        } else {
            kept_bytes += kept[kept_place(plan, kept_end)].bytes;
            kept_end += kept[kept_place(plan, kept_end)].samples;
        }
    } while (listed_end != kept_end);

    const bool wins = listed_bytes < kept_bytes;
    for (uint32_t start = listed->start; wins && start < kept_end;) {
        struct block *loser = &kept[kept_place(plan, start)];
        start = block_end(*loser);
        *loser = block_between(0, 0);
    }
    for (uint32_t i = 0; i < count; i++)
        if (wins)
            kept[kept_place(plan, listed[i].start)] = listed[i];
        else
            listed[i].samples = 0;
    return count;
}

// The listed blocks that still have samples afterwards have been kept, and their subframes must be
// too.
PORTABLE void settle_contest(const struct plan *plan, struct block *kept, struct block *listed,
                             uint32_t count) {
    for (uint32_t done = 0; done < count;)
        done += settle_stretch(plan, kept, listed + done);
}
