// Each chunk's summary: its exact lag sums, its edges, the bits that it uses, and its weight.
// A thread takes one signal of one chunk.
#include "multiply.cuh"
#include "stereo.cuh"
#include "tables.cuh"

template <typename Sample> PORTABLE void count_bits(Sample &any, Sample &all, Sample sample) {
    any |= sample;
    all &= sample;
}

// Slides a window of registers over the chunk. `Sample` is 64 bits wide where the chunk may have to
// be shifted down for analysis.
template <int MAX_ORDER, typename Sample> PORTABLE void summarize_chunk(const pass &pass) {
    constexpr int STEP = 16;
    const uint32_t index = thread_index(), chunk = index / pass.plan.signals;
    if (chunk >= pass.chunk_count)
        return;
    const int order = (int)pass.plan.analysis_order;
    const int samples = GREATER(LESSER(samples_from_chunk(pass, chunk), (int)CHUNK), 0);
    const int first = (int)chunk_first_target(samples, pass.starts_block[chunk], order);
    const bool has_history = first == 0 && samples > 0;
    const signal_source<Sample> source(pass, chunk, index % pass.plan.signals, 0);

    uint32_t shift = 0;
    if (sizeof(Sample) == 8 && first < samples) {
        uint32_t magnitudes = 0;
        for (int t = first - order; t < samples; t++)
            magnitudes |= (uint32_t)(source.at(t) < 0 ? ~source.at(t) : source.at(t));
        shift = analysis_shift(magnitudes);
    }

    int32_t window[MAX_ORDER + STEP];
    UNROLLED
    for (int i = 0; i < MAX_ORDER; i += 4) {
        Sample four[4] = {};
        if (has_history)
            source.load_four(i - MAX_ORDER, four);
        UNROLLED
        for (int j = 0; j < 4; j++)
            window[STEP + i + j] = (int32_t)(four[j] >> shift);
    }

    int64_t sums[MAX_ORDER + 1] = {};
    Sample any = 0, all = -1;
    for (int start = 0; start < samples; start += STEP) {
        Sample fresh[STEP];
        int32_t targets[STEP];
        UNROLLED
        for (int i = 0; i < STEP; i += 4)
            source.load_four(start + i, fresh + i);
        UNROLLED
        for (int i = 0; i < MAX_ORDER; i++)
            window[i] = window[i + STEP];
        UNROLLED
        for (int i = 0; i < STEP; i++)
            targets[i] = window[MAX_ORDER + i] = (int32_t)(fresh[i] >> shift);
        if (start >= first && start + STEP <= samples) {
            UNROLLED
            for (int i = 0; i < STEP; i++)
                count_bits(any, all, fresh[i]);
        } else {
            UNROLLED
            for (int i = 0; i < STEP; i++) {
                if (start + i < samples)
                    count_bits(any, all, fresh[i]);
                if (start + i < first)
                    targets[i] = 0;
            }
        }
        UNROLLED
        for (int i = 0; i < STEP; i++) {
            UNROLLED
            for (int lag = 0; lag <= MAX_ORDER; lag++)
                sums[lag] = multiply_add(targets[i], window[MAX_ORDER + i - lag], sums[lag]);
        }
    }

    const bit_census census = {(uint32_t)any, (uint32_t)all,
                               (uint32_t)(all >= 0) | (uint32_t)(any < 0) << 1};
    pass.censuses[index] = census;
    const column summary = chunk_column(pass, index);
    column_set(summary, CHUNK_TARGETS, samples - first);
    column_set(summary, CHUNK_WEIGHT, variance_floor(census));
    const double step_squared = (double)(1 << 2 * shift);
    UNROLLED
    for (int lag = 0; lag <= MAX_ORDER; lag++)
        if (lag <= order)
            column_set(summary, CHUNK_LAGS + lag,
                       shift ? (double)sums[lag] * step_squared : (double)sums[lag]);
    const Sample kept_bits = -((Sample)1 << shift);
    UNROLLED
    for (int i = 0; i < MAX_ORDER; i++)
        if (i < order) {
            const Sample head = first < samples ? source.at(first - 1 - i) : 0;
            const Sample tail = first < samples ? source.at(samples - 1 - i) : 0;
            column_set(summary, CHUNK_HEAD(order) + i, (double)(head & kept_bits));
            column_set(summary, CHUNK_TAIL(order) + i, (double)(tail & kept_bits));
        }
}

KERNEL __launch_bounds__(GROUP) autocorrelation_12(const pass pass) {
    summarize_chunk<QUICK_ORDER, int32_t>(pass);
}

KERNEL __launch_bounds__(GROUP) autocorrelation_32(const pass pass) {
    summarize_chunk<FLAC_MAX_LPC_ORDER, int32_t>(pass);
}

KERNEL __launch_bounds__(GROUP) autocorrelation_wide(const pass pass) {
    summarize_chunk<FLAC_MAX_LPC_ORDER, int64_t>(pass);
}

PORTABLE void weigh(const pass &pass, const int order) {
    if (thread_index() < pass.chunk_count * pass.plan.signals)
        weigh_chunk(chunk_column(pass, thread_index()), order);
}

KERNELS_BY_ORDER(weigh)
