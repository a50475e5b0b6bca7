#include "decode/search.h"

enum {
    SCAN_BYTES = 16 * 1024,
    // A window with more headers than these that do not form one chain is not worth untangling.
    MAX_FALSE_HEADERS = 8,
    WINDOWS_TO_TRY = 3,
    // What unsound frames may cost: a fixed sum, and so much for each byte of the stream.
    FREE_WASTE = 32 << 20,
    WASTE_PER_BYTE = 16,
};

struct candidate {
    uint64_t offset;
    struct frame_header header;
};

// Finds the first header from `from` that starts before `before`.
static bool next_candidate(const struct chain *chain, uint64_t from, uint64_t before,
                           struct candidate *found) {
    for (; from < before; from += SCAN_BYTES) {
        const size_t span = (size_t)LESSER(before - from, SCAN_BYTES);
        const struct view view = source_view(chain->source, from, span + FRAME_MAX_HEADER_BYTES);
        const size_t count = LESSER(span, view.count);
        const size_t at = chain_find_header(chain, view, 0, count, &found->header);
        found->offset = from + at;
        if (at < count || count < span)
            return at < count;
    }
    return false;
}

static bool measure(struct probe *probe, const struct chain *chain,
                    const struct candidate *candidate, uint32_t *verdict, struct failure *failure) {
    const struct coded_frame frame = {.samples = candidate->header.samples};
    return probe_frame(probe, chain, candidate->offset, frame, NULL, verdict, failure);
}

// ---- Seeking ----

// Any window of this size holds the start of a true frame. STREAMINFO may understate its sizes.
static uint64_t window_bytes(const struct chain *chain) {
    const uint32_t block = GREATER(chain->info.max_block, chain->block);
    return GREATER(chain_frame_room(chain, block), chain->info.largest_frame);
}

static uint64_t window_before(const struct chain *chain, uint64_t offset) {
    return offset - LESSER(window_bytes(chain), offset - chain->start.offset);
}

static bool starts_by(const struct chain *chain, const struct candidate *candidate,
                      uint64_t target) {
    return candidate->header.number >= chain->start.number &&
           chain_reckon(chain, chain->start, 0, &candidate->header).position <= target;
}

// Bisects for the last header that claims to start by `target`. It may be a false one.
static uint64_t likely_offset(const struct chain *chain, uint64_t low, uint64_t target) {
    for (uint64_t high = chain->end; high > low + 1;) {
        const uint64_t middle = low + (high - low) / 2;
        struct candidate candidate;
        if (next_candidate(chain, middle, high, &candidate) && starts_by(chain, &candidate, target))
            low = candidate.offset;
        else
            high = middle;
    }
    return low;
}

// A false header between two true ones would break the run of their numbers. So if that run is
// unbroken over a window on each side of `offset`, the header there is true, with nothing decoded.
static bool numbers_run_through(const struct chain *chain, uint64_t offset) {
    const uint64_t end = LESSER(offset + window_bytes(chain), chain->end);
    struct frame_cursor next = {0};
    struct candidate candidate;
    for (uint64_t from = window_before(chain, offset); next_candidate(chain, from, end, &candidate);
         from = candidate.offset + 1) {
        if (next.offset && candidate.header.number != next.number)
            return false;
        next = chain_step(chain,
                          chain_reckon(chain, chain->start, candidate.offset, &candidate.header),
                          &candidate.header, 0);
    }
    return end < chain->end || next.position == chain->info.samples;
}

// If every sound frame in the window before `last` leads there, the true one among them does too.
static bool frames_lead_to(struct probe *probe, const struct chain *chain,
                           const struct candidate *last, bool *certain, struct failure *failure) {
    struct frame_cursor expected = {0}; // where the sound frames so far lead
    unsigned false_headers = 0;
    struct candidate candidate;
    *certain = false;
    for (uint64_t from = window_before(chain, last->offset);
         next_candidate(chain, from, last->offset, &candidate); from = candidate.offset + 1) {
        uint32_t verdict;
        if (!measure(probe, chain, &candidate, &verdict, failure))
            return false;
        if (frame_is_sound(verdict) ? expected.offset && candidate.offset != expected.offset
                                    : ++false_headers > MAX_FALSE_HEADERS)
            return true;
        if (frame_is_sound(verdict))
            expected = chain_step(chain, (struct frame_cursor){.offset = candidate.offset},
                                  &candidate.header, verdict);
    }
    *certain = expected.offset == last->offset && expected.number == last->header.number;
    return true;
}

bool search_position(struct probe *probe, const struct chain *chain, uint64_t target,
                     struct frame_cursor *cursor, struct failure *failure) {
    for (unsigned tries = 0; tries < WINDOWS_TO_TRY; tries++) {
        struct candidate likely = {.offset = likely_offset(chain, cursor->offset, target)};
        if (likely.offset == cursor->offset || !probe_header(chain, likely.offset, &likely.header))
            break;
        bool certain = numbers_run_through(chain, likely.offset);
        if (!certain && !frames_lead_to(probe, chain, &likely, &certain, failure))
            return false;
        if (certain) {
            *cursor = chain_reckon(chain, chain->start, likely.offset, &likely.header);
            break;
        }
        target -= LESSER(target, UINT64_C(8) * chain->info.max_block);
    }
    return true;
}

// ---- Going on after damage ----

static uint64_t first_affordable_offset(const struct probe *probe, const struct chain *chain) {
    return chain->start.offset + (GREATER(probe->wasted, FREE_WASTE) - FREE_WASTE) / WASTE_PER_BYTE;
}

bool search_past_damage(struct probe *probe, const struct chain *chain, uint64_t latest,
                        struct frame_cursor *cursor, bool *found, struct failure *failure) {
    struct candidate candidate;
    *found = false;
    for (uint64_t from = cursor->offset;
         !*found && next_candidate(chain, GREATER(from, first_affordable_offset(probe, chain)),
                                   UINT64_MAX, &candidate);
         from = candidate.offset + 1) {
        const struct frame_cursor place =
            chain_reckon(chain, *cursor, candidate.offset, &candidate.header);
        uint32_t verdict;
        // The frame at the cursor itself is known to be unsound, unless only its number is wrong.
        if (place.number < cursor->number || place.position > latest ||
            (place.offset == cursor->offset && place.number == cursor->number))
            continue;
        if (!measure(probe, chain, &candidate, &verdict, failure))
            return false;
        *found = frame_is_sound(verdict);
        if (*found)
            *cursor = place;
    }
    return true;
}
