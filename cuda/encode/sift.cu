// Sifts a refit's candidates: see can_be_sifted. A warp takes one subframe, and loads each tile
// once for all of them.
#include "columns.cuh"
#include "rice.cuh"
#include "variants.cuh"

template <int BITS> struct sift_memory {
    tile_memory<BITS> tile;
    uint32_t bits[MAX_SHORTLISTED][WARP]; // of each candidate, in each lane's strips
};

template <int BITS>
PORTABLE void count_candidates(sift_memory<BITS> &memory, residual_tiles<BITS> &tiles,
                               const rice_coding &rice, const candidates &candidates) {
    const uint32_t count = candidates.count, field_bits = rice.field_bits;
    const partitioning partitions(tiles.samples, rice.partition_order);
    for (uint32_t i = 0; i < count; i++)
        memory.bits[i][lane_index()] = 0;
    for (int start = 0; start < tiles.samples; start += TILE) {
        const strip_parameters parameters(partitions, rice.parameters, start);
        tiles.load_tile(start);
        ROLLED
        for (uint32_t i = 0; i < count; i++) {
            uint32_t folded[STRIP];
            tiles.use(candidates.lpc[i]);
            tiles.fold_loaded(start, folded);
            uint32_t &bits = memory.bits[i][lane_index()];
            const uint32_t more = bits + strip_bits(tiles, start, folded, parameters, field_bits);
            bits = LESSER(tiles.overflowed ? UINT32_MAX : more, (uint32_t)HOPELESS_BITS);
        }
    }
}

// A winner becomes the subframe's predictor, and the only candidate that is left to measure.
template <int BITS> PORTABLE void sift_candidates(const pass &pass, uint32_t index) {
    __shared__ sift_memory<BITS> group_memory[WARPS_PER_GROUP];
    sift_memory<BITS> &memory = group_memory[warp_in_group()];
    subframe *subframe = &pass.trial_subframes[index];
    candidates &candidates = pass.candidates[index];
    if (candidates.count == 0)
        return;
    residual_tiles<BITS> tiles(memory.tile, pass, index);
    count_candidates(memory, tiles, subframe->rice, candidates);

    const predictor *winner = nullptr;
    uint32_t least = subframe->size;
    for (uint32_t i = 0; i < candidates.count; i++) {
        const predictor *candidate = &candidates.lpc[i];
        const uint32_t size = subframe_overhead(subframe, candidate) + subframe->rice.field_bits +
                              warp_sum(memory.bits[i][lane_index()]);
        if (size < least && can_be_sifted(subframe, candidate)) {
            winner = candidate;
            least = size;
        }
    }
    __syncwarp(); // all lanes have read what is now changed
    if (winner) {
        copy_predictor(&subframe->predictor, winner);
        copy_predictor(candidates.lpc, winner);
    }
    if (lane_index() == 0) {
        subframe->size = least;
        candidates.count = winner != nullptr;
    }
}

template <int BITS> PORTABLE void sift(const pass &pass) {
    for_each_searched(pass, WARP, [&](uint32_t index) { sift_candidates<BITS>(pass, index); });
}

KERNELS_BY_DEPTH(sift, 5, 4)
