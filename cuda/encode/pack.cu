// Packs the frames, back to back, into the job's output.
#include "frame_words.cuh"

// Gives each frame its offset in the output, by a prefix sum of their sizes. One group takes
// them all.
KERNEL __launch_bounds__(SCAN_GROUP) place_frames(const pass pass) {
    static_assert(SCAN_GROUP == WARP * WARP, "one warp adds up the warps' totals");
    __shared__ uint32_t warp_bytes[WARP];
    uint64_t total = pass.starts_job ? 0 : *pass.output_bytes;
    for (uint32_t first = 0; first < pass.block_count; first += SCAN_GROUP) {
        const uint32_t index = first + threadIdx.x;
        const uint32_t bytes = index < pass.block_count ? pass.blocks[index].bytes : 0;
        uint32_t own_warp = 0;
        const uint32_t in_warp = warp_prefix_sum(own_warp, bytes);
        if (lane_index() == 0)
            warp_bytes[warp_in_group()] = own_warp;
        __syncthreads();
        const uint64_t warp_start =
            __shfl_sync(WHOLE_WARP, warp_prefix_sum(total, (uint64_t)warp_bytes[lane_index()]),
                        warp_in_group());
        __syncthreads();
        if (index < pass.block_count)
            pass.offsets[index] = warp_start + in_warp;
    }
    if (threadIdx.x == 0)
        *pass.output_bytes = total;
    static_assert((int)WARP <= (int)JOB_BUFFER_SLACK, "the output has room");
    if (threadIdx.x < WARP) // the check loads whole quads, and so a little past the last frame
        pass.output[total + threadIdx.x] = 0;
}

// Copies each frame from its words to its offset. A warp takes one frame, and stores aligned quads
// of 16 bytes, with single bytes before and after them.
KERNEL __launch_bounds__(GROUP) pack_frames(const pass pass) {
    const uint32_t index = warp_index(), lane = lane_index();
    if (index >= pass.block_count)
        return;
    const block block = pass.blocks[index];
    const uint32_t *__restrict__ words = frame_words_of(pass, index);
    uint8_t *__restrict__ output = pass.output + pass.offsets[index];
    const uint32_t head = LESSER((uint32_t)(-(uintptr_t)output % 16), block.bytes);
    const uint32_t quads = (block.bytes - head) / 16, tail = head + 16 * quads;

    const uint32_t edge = lane < 16 ? lane : tail + lane - 16;
    if (edge < (lane < 16 ? head : block.bytes))
        output[edge] = (uint8_t)frame_byte(words, edge);

    // For __byte_perm: takes the four bytes that start `head % 4` bytes into a pair of words, and
    // puts them in memory's order.
    const uint32_t picker = 0x4567 - 0x1111 * (head % 4);
    for (uint32_t quad = lane; quad < quads; quad += WARP) {
        const uint32_t *from = words + head / 4 + 4 * quad;
        const uint32_t last = head % 4 ? from[4] : 0;
        ((uint4 *)(output + head))[quad] = {
            __byte_perm(from[1], from[0], picker), __byte_perm(from[2], from[1], picker),
            __byte_perm(from[3], from[2], picker), __byte_perm(last, from[3], picker)};
    }
}
