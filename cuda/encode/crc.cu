// Ends each frame with its CRC-16. A warp takes one frame.
#include "crc16.cuh"
#include "frame_words.cuh"

KERNEL __launch_bounds__(GROUP) crc(const pass pass) {
    const uint32_t index = warp_index();
    if (index >= pass.block_count || !pass.blocks[index].samples)
        return;
    uint32_t *words = frame_words_of(pass, index);
    const uint32_t bytes = pass.blocks[index].bytes - FRAME_CRC_BYTES, quads = bytes / 16;
    uint32_t sum = warp_crc16(quads, [=](uint32_t quad) { return ((const uint4 *)words)[quad]; });
    if (lane_index() != WARP - 1)
        return;

    // The bytes after the last whole quad go one at a time.
    for (uint32_t i = quads * 16; i < bytes; i++)
        sum = frame_crc16_add(sum, frame_byte(words, i));
    put_field(words, 8 * (bytes + FRAME_CRC_BYTES), sum, 8 * FRAME_CRC_BYTES);
}
