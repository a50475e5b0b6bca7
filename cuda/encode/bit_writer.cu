// The GPU's bit writer: selects each block's stereo mode and writes its frame, all but the CRC-16.
// A warp takes one block, and a prefix sum of the strips' sizes tells each lane where to write.
// Lanes OR their bits into zeroed words, so the zeros of a Rice code cost nothing.
#include "frame_words.cuh"
#include "rice.cuh"
#include "variants.cuh"

// The words of the frame that one tile fills, gathered in shared memory. Lanes write to words far
// apart, and in global memory each of those updates would take a transaction of its own.
template <int BITS> struct tile_words {
    static constexpr uint32_t CAPACITY = TILE * (BITS + 1) / 32;
    uint32_t *const words;
    const uint32_t first, count; // in the frame's words; count is 0 if they would not fit

    // Like put_short_codes, it starts with the word that holds the bit before `start`.
    MEMBER tile_words(uint32_t start, uint32_t end)
        : words(memory()), first((start - 1) / 32),
          count(DIVIDE_UP(end, 32) - first <= CAPACITY ? DIVIDE_UP(end, 32) - first : 0) {
        for (uint32_t i = lane_index(); i < count; i += WARP)
            words[i] = 0;
        __syncwarp();
    }

    MEMBER void add_to(uint32_t *frame) const {
        __syncwarp();
        for (uint32_t i = lane_index(); i < count; i += WARP)
            atomicOr(frame + first + i, words[i]);
    }

    static MEMBER uint32_t *memory() {
        __shared__ uint32_t group_words[WARPS_PER_GROUP][CAPACITY];
        return group_words[warp_in_group()];
    }
};

// The fast way to put a strip, a word at a time. It must have one parameter, and no code wider than
// a word.
PORTABLE void put_short_codes(uint32_t *words, uint32_t position, const uint32_t *folded,
                              uint32_t parameter) {
    uint32_t *word = words + (position - 1) / 32, pending = 0;
    int room = (int)(-position % 32); // in that word
    UNROLLED
    for (int i = 0; i < STRIP; i++) {
        const uint32_t code = rice_code(folded[i], parameter);
        room -= (int)rice_width(folded[i], parameter);
        const bool full = room < 0;
        // With a branch here, the lanes would diverge at nearly every sample.
        atomicOr(word, full ? pending | __funnelshift_l(code, 0, room) : 0);
        word += full;
        room &= 31;
        pending = (full ? 0 : pending) | code << room;
    }
    atomicOr(word, pending);
}

template <int BITS>
PORTABLE void put_strip(uint32_t *words, const tile_words<BITS> &tile, uint32_t position,
                        const residual_tiles<BITS> &tiles, int start, const uint32_t *folded,
                        const strip_parameters &parameters, uint32_t field_bits) {
    uint32_t largest = 0;
    UNROLLED
    for (int i = 0; i < STRIP; i++)
        largest |= folded[i];
    if (tile.count && parameters.boundary % STRIP == 0 && start >= tiles.order &&
        start + STRIP <= tiles.samples && largest >> parameters.at(0) < 32 - parameters.at(0)) {
        if (parameters.boundary == 0)
            put_field(words, position += field_bits, parameters.after, field_bits);
        return put_short_codes(tile.words, position - 32 * tile.first, folded, parameters.at(0));
    }
    UNROLLED
    for (int i = 0; i < STRIP; i++) {
        const uint32_t parameter = parameters.at(i);
        if (i == parameters.boundary)
            put_field(words, position += field_bits, parameter, field_bits);
        if (tiles.has_residual(start + i))
            put_field(words, position += rice_width(folded[i], parameter),
                      rice_code(folded[i], parameter), parameter + 1);
    }
}

template <int BITS>
PORTABLE void put_residual(uint32_t *words, uint32_t &position, residual_tiles<BITS> &tiles,
                           const rice_coding &rice, uint32_t *hints) {
    static_assert(STRIP == HINTED_STRIP, "a strip's place is its hint");
    const partitioning partitions(tiles.samples, rice.partition_order);
    const uint32_t field_bits = rice.field_bits;
    position += RESIDUAL_HEADER_BITS + field_bits;
    if (lane_index() == 0)
        put_field(words, position, residual_header(&rice) << field_bits | rice.parameters[0],
                  RESIDUAL_HEADER_BITS + field_bits);
    for (int start = 0; start < tiles.samples; start += TILE) {
        uint32_t folded[STRIP];
        tiles.fold(start, folded);
        const strip_parameters parameters(partitions, rice.parameters, start);
        const uint32_t bits = strip_bits(tiles, start, folded, parameters, field_bits);
        const uint32_t tile_position = position, strip_position = warp_prefix_sum(position, bits);
        const int strip_start = start + (int)lane_index() * STRIP;
        if (strip_start < tiles.samples)
            hints[strip_start / HINTED_STRIP] =
                strip_position << HINT_PARAMETER_BITS | parameters.before;
        const tile_words<BITS> tile(tile_position, position);
        put_strip(words, tile, strip_position, tiles, strip_start, folded, parameters, field_bits);
        tile.add_to(words);
    }
}

template <int BITS>
PORTABLE void put_subframe(uint32_t *words, uint32_t &position, residual_tiles<BITS> &tiles,
                           const subframe *subframe, uint32_t *hints) {
    const uint32_t lane = lane_index(), plain = subframe_plain_samples(subframe);
    position += SUBFRAME_HEADER_BITS;
    if (lane == 0) {
        put_field(words, position, subframe_header(subframe), SUBFRAME_HEADER_BITS);
        if (subframe->wasted)
            put_field(words, position + subframe->wasted, 1, 1);
    }
    position += subframe->wasted;
    for (uint32_t t = lane, bits = subframe->bits; t < plain; t += WARP)
        put_field(words, position + (t + 1) * bits, tiles.source.at((int)t), bits);
    position += plain * subframe->bits;
    if (subframe->form != FORM_PREDICTED)
        return;

    const predictor &predictor = subframe->predictor;
    if (const uint32_t precision = predictor.precision) {
        position += LPC_PRECISION_BITS + LPC_SHIFT_BITS;
        if (lane == 0)
            put_field(words, position, (precision - 1) << LPC_SHIFT_BITS | predictor.shift,
                      LPC_PRECISION_BITS + LPC_SHIFT_BITS);
        if (lane < predictor.order)
            put_field(words, position + (lane + 1) * precision, predictor.coefficients[lane],
                      precision);
        position += predictor.order * precision;
    }
    tiles.use(predictor);
    put_residual(words, position, tiles, subframe->rice, hints);
}

// Zeroes as many words as the frame may take, in whole quads.
PORTABLE void clear_frame(const plan *plan, uint32_t *words, const subframe *block, uint32_t mode) {
    uint32_t bits = 8 * (FRAME_MAX_HEADER_BYTES + FRAME_CRC_BYTES);
    for (uint32_t channel = 0; channel < plan->format.channels; channel++)
        bits += block[stored_signal(mode, channel)].size + block->samples; // may be an estimate
    for (uint32_t quad = lane_index(); quad < DIVIDE_UP(bits, 128); quad += WARP)
        ((uint4 *)words)[quad] = {};
    __syncwarp();
}

template <int BITS> PORTABLE void write_frames(const pass &pass) {
    __shared__ tile_memory<BITS> group_memory[WARPS_PER_GROUP];
    __shared__ uint8_t group_headers[WARPS_PER_GROUP][FRAME_MAX_HEADER_BYTES];
    const uint32_t index = warp_index();
    if (index >= pass.block_count || !pass.blocks[index].samples)
        return;
    const plan *plan = &pass.plan;
    const block block = pass.blocks[index];
    const uint32_t span = index / pass.blocks_per_span;
    const uint32_t first_sample = span * pass.span_pitch + block.start;
    const subframe *subframes = pass.subframes + (size_t)index * plan->signals;
    const stereo_mode mode = select_stereo_mode(plan, subframes);
    uint32_t *words = frame_words_of(pass, index);

    uint8_t *header = group_headers[warp_in_group()];
    uint32_t position = 0;
    if (lane_index() == 0)
        position =
            8 * frame_write_header(header, plan->format, fixed_block_size(plan),
                                   pass.spans[span].position + block.start, block.samples, mode);
    position = __shfl_sync(WHOLE_WARP, position, 0);
    clear_frame(plan, words, subframes, mode);
    if (8 * lane_index() < position)
        put_field(words, 8 * lane_index() + 8, header[lane_index()], 8);

    for (uint32_t channel = 0; channel < plan->format.channels; channel++) {
        const uint32_t signal = stored_signal(mode, channel);
        residual_tiles<BITS> tiles(group_memory[warp_in_group()], pass, first_sample, signal,
                                   &subframes[signal]);
        put_subframe(words, position, tiles, &subframes[signal],
                     subframe_hints(&pass, first_sample, channel));
    }
    if (lane_index() == 0)
        pass.blocks[index].bytes = DIVIDE_UP(position, 8) + FRAME_CRC_BYTES;
}

KERNELS_BY_DEPTH(write_frames, 5, 4)
