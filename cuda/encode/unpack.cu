// From canonical PCM to planes of 32-bit words. Each span starts as a single block, which contests
// may cut up.
#include "encode/model/pass.h"
#include "pcm/sample.h"
#include "trials.cuh"

template <int WIDTH> constexpr uint32_t CHANNELS_PER_PLANE = 8 * WIDTH <= PAIRED_BITS ? 2 : 1;

template <int WIDTH> PORTABLE int32_t load_word(const uint8_t *bytes, bool has_next_channel) {
    const int32_t value = load_value(bytes, WIDTH);
    if (CHANNELS_PER_PLANE<WIDTH> == 1 || !has_next_channel)
        return value;
    return (int32_t)__byte_perm(value, load_value(bytes + WIDTH, WIDTH), 0x5410);
}

template <int WIDTH>
PORTABLE void unpack_samples(const pass &pass, const pass_span &span, int32_t *__restrict__ plane,
                             uint32_t start) {
    const uint32_t channels = pass.plan.format.channels;
    const uint32_t end = LESSER(start + UNPACKED_PER_GROUP, ROUND_UP(span.samples, SLICE));
    const uint8_t *__restrict__ pcm = span.pcm;
    for (uint32_t channel = 0; channel < channels; channel += CHANNELS_PER_PLANE<WIDTH>) {
        // Several loads are in flight before the first store.
        constexpr int BURST = 8;
        for (uint32_t first = start + threadIdx.x; first < end; first += BURST * GROUP) {
            int32_t values[BURST];
            UNROLLED
            for (uint32_t i = 0, t = first; i < BURST; i++, t += GROUP)
                values[i] = load_word<WIDTH>(
                    pcm + (LESSER(t, span.samples - 1) * channels + channel) * WIDTH,
                    channel + 1 < channels);
            UNROLLED
            for (uint32_t i = 0, t = first; i < BURST; i++, t += GROUP)
                if (t < end)
                    plane[t] = t < span.samples ? values[i] : 0;
        }
        plane += plane_samples(&pass);
    }
}

PORTABLE void begin_span(const pass &pass, uint32_t span, uint32_t samples) {
    const block whole = {0, samples, UNSEARCHED_BYTES};
    make_trials(pass, span, &whole, 1, span);
    for (uint32_t i = threadIdx.x; i < pass.blocks_per_span; i += GROUP)
        pass.blocks[span * pass.blocks_per_span + i] = i ? block{} : whole;
    if (thread_index() == 0) // a contest counts its own trials
        *pass.trial_count = fixed_block_size(&pass.plan) ? pass.span_count : 0;
}

// A group for each UNPACKED_PER_GROUP samples of each span.
KERNEL __launch_bounds__(GROUP) unpack(const pass pass) {
    const uint32_t groups_per_span = DIVIDE_UP(pass.plan.span, UNPACKED_PER_GROUP);
    const uint32_t index = blockIdx.x / groups_per_span;
    const uint32_t start = blockIdx.x % groups_per_span * UNPACKED_PER_GROUP;
    const pass_span span = pass.spans[index];
    if (start == 0)
        begin_span(pass, index, span.samples);

    int32_t *plane = pass.planes + (size_t)index * pass.span_pitch;
    switch (VALUE_BYTES(pass.plan.format)) {
    case 1:
        return unpack_samples<1>(pass, span, plane, start);
    case 2:
        return unpack_samples<2>(pass, span, plane, start);
    case 3:
        return unpack_samples<3>(pass, span, plane, start);
    default:
        return unpack_samples<4>(pass, span, plane, start);
    }
}
