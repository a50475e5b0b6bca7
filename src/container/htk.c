// Reads the waveform files of the HTK speech toolkit.
#include "base/bytes.h"
#include "container/refusals.h"
#include "container/uncompressed.h"

// The header has no signature. It holds the number of samples, the time between two, and a mark for
// 16-bit mono.
enum { COUNT = 0, PERIOD = 4, MARK = 8, HEADER_BYTES = 12, TICKS_A_SECOND = 10000000 };

static bool htk_begins_at(struct source *source, uint64_t start) {
    enum { SHORTEST_PERIOD = 10, LONGEST_PERIOD = 100000 };
    if (signature_at(source, start))
        return false;
    const struct view header = source_view(source, start, HEADER_BYTES);
    if (header.count < HEADER_BYTES || load_be(header.bytes + MARK, 4) != 0x20000)
        return false;
    const uint64_t period = load_be(header.bytes + PERIOD, 4);
    return period >= SHORTEST_PERIOD && period <= LONGEST_PERIOD;
}

static bool open_htk(struct input *input, uint64_t start, struct failure *failure) {
    const struct view header = source_view(&input->source, start, HEADER_BYTES);
    if (header.count < HEADER_BYTES)
        return refuse_early_end(failure);
    const struct stored_format stored = {
        .sample_rate = TICKS_A_SECOND / (uint32_t)load_be(header.bytes + PERIOD, 4),
        .channels = 1,
        .layout = layout_of_width(PCM_SIGNED, 2, true),
    };
    const struct claim claim =
        claim_bytes(start + HEADER_BYTES, 2 * load_be(header.bytes + COUNT, 4));
    input->facts.metadata_left_behind = true; // the rate is rounded down from the period
    return uncompressed_open(input, &stored, &claim, failure);
}

const struct container_reader htk_reader = {
    .begins_at = htk_begins_at, .open = open_htk, .needs_file = true};
