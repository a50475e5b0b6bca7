// Checks the padding and the CRC-16 of each frame that has parsed, and gives every frame its
// verdict. A warp takes a frame.
#include "bit_reader.cuh"
#include "crc16.cuh"

namespace decoder {

// A big-endian word that starts at `place`, with zeros for its bits outside `start` to `end`.
PORTABLE uint32_t word_within(uint32_t stored, uint32_t place, uint32_t start, uint32_t end) {
    const auto bits_from = [=](uint32_t edge) {
        return __funnelshift_rc(UINT32_MAX, 0, GREATER(edge, place) - place);
    };
    return swap_bytes(stored) & bits_from(start) & ~bits_from(end);
}

// Bits that end with their own CRC have a CRC of 0, and zeros around them do not change that. So
// whole quads will do. The last lane gets the answer.
PORTABLE bool has_right_crc(const uint32_t *words, uint32_t start, uint32_t end) {
    return !warp_crc16(DIVIDE_UP(end, 128), [=](uint32_t quad) {
        const uint4 stored = __ldg((const uint4 *)words + quad);
        return make_uint4(word_within(stored.x, 128 * quad, start, end),
                          word_within(stored.y, 128 * quad + 32, start, end),
                          word_within(stored.z, 128 * quad + 64, start, end),
                          word_within(stored.w, 128 * quad + 96, start, end));
    });
}

PORTABLE uint32_t verdict_on(const device_job &job, const located_frame &frame) {
    if (frame.is_damaged)
        return FRAME_IS_DAMAGED;
    bit_reader bits(job, frame.coded, frame.bounds[job.format.channels]);
    const uint32_t padding = bits.take(-bits.place % 8);
    const uint32_t start = frame_start(frame.coded), end = bits.place + 8 * FRAME_CRC_BYTES;
    const bool is_sound = has_right_crc(bits.words, start, end) && !padding;
    return is_sound ? (end - start) / 8 : (uint32_t)FRAME_IS_DAMAGED;
}

} // namespace decoder

KERNEL __launch_bounds__(GROUP) judge_frames(const device_job job) {
    if (warp_index() >= job.frame_count)
        return;
    const uint32_t verdict = decoder::verdict_on(job, job.located[warp_index()]);
    if (lane_index() == WARP - 1)
        job.verdicts[warp_index()] = verdict;
}
