// Each slice's summary: its exact lag sums, its edges, the bits that it uses, and its weight.
// A thread takes one signal of one slice.
#include "columns.cuh"
#include "multiply.cuh"
#include "signal_source.cuh"
#include "variants.cuh"

template <typename Sample> PORTABLE void count_bits(Sample &any, Sample &all, Sample sample) {
    any |= sample;
    all &= sample;
}

// A slice of 16-bit audio sums exactly in doubles too. These GPUs multiply and add doubles at twice
// the rate of 64-bit integers; on most others, doubles would take 16 times as long.
#if __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr bool FAST_DOUBLES = true;
#else
constexpr bool FAST_DOUBLES = false;
#endif

// Sums one slice of audio of up to BITS bits, STEP samples at a time. `window` keeps those samples,
// and the MAX_ORDER before them, in registers.
template <int BITS, int MAX_ORDER> PORTABLE void summarize_slice(const pass &pass) {
    constexpr bool IN_DOUBLES = FAST_DOUBLES && BITS <= 16 && MAX_ORDER <= QUICK_ORDER;
    using Sample = typename signal_source<BITS>::Sample;
    using Factor = std::conditional_t<IN_DOUBLES, double, int32_t>;
    using Sum = std::conditional_t<IN_DOUBLES, double, int64_t>;
    constexpr int STEP = 16;
    const uint32_t index = thread_index(), slice = index / pass.plan.signals;
    if (slice >= pass.slice_count)
        return;
    const int order = (int)pass.plan.analysis_order;
    const pass_slice place = pass.slice_places[slice];
    const int samples = place.samples;
    const int first = (int)slice_first_target(samples, place.starts_block, order);
    const bool has_history = first == 0 && samples > 0;
    const signal_source<BITS> source(pass, place.first_sample, index % pass.plan.signals, 0);

    uint32_t shift = 0;
    if (BITS >= ANALYSIS_BITS && first < samples) {
        uint32_t magnitudes = 0;
        for (int t = first - order; t < samples; t++)
            magnitudes |= (uint32_t)(source.at(t) < 0 ? ~source.at(t) : source.at(t));
        shift = analysis_shift(magnitudes);
    }

    Factor window[MAX_ORDER + STEP];
    UNROLLED
    for (int i = 0; i < MAX_ORDER; i += 4) {
        Sample four[4] = {};
        if (has_history)
            source.mix(source.load(i - MAX_ORDER), four);
        UNROLLED
        for (int j = 0; j < 4; j++)
            window[STEP + i + j] = (int32_t)(four[j] >> shift);
    }

    Sum sums[MAX_ORDER + 1] = {};
    Sample any = 0, all = -1;
    typename signal_source<BITS>::words next[STEP / 4]; // loaded a step ahead
    UNROLLED
    for (int i = 0; i < STEP && samples; i += 4)
        next[i / 4] = source.load(i);
    for (int start = 0; start < samples; start += STEP) {
        Sample fresh[STEP];
        Factor targets[STEP];
        UNROLLED
        for (int i = 0; i < STEP; i += 4) {
            source.mix(next[i / 4], fresh + i);
            next[i / 4] = source.load(start + STEP < samples ? start + STEP + i : 0);
        }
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
                if (start + i < first || start + i >= samples)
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

    const bit_usage usage = {(uint32_t)any, (uint32_t)all,
                             (uint32_t)(all >= 0) | (uint32_t)(any < 0) << 1};
    pass.bit_usages[index] = usage;
    const column summary = slice_column(pass, index);
    column_set(summary, SLICE_TARGETS, samples - first);
    column_set(summary, SLICE_WEIGHT, variance_floor(usage));
    const double step_squared = (double)(1 << 2 * shift);
    UNROLLED
    for (int lag = 0; lag <= MAX_ORDER; lag++)
        if (lag <= order)
            column_set(summary, SLICE_LAGS + lag,
                       shift ? (double)sums[lag] * step_squared : (double)sums[lag]);
    const Sample kept_bits = -((Sample)1 << shift);
    UNROLLED
    for (int i = 0; i < MAX_ORDER; i++)
        if (i < order) {
            const Sample head = first < samples ? source.at(first - 1 - i) : 0;
            const Sample tail = first < samples ? source.at(samples - 1 - i) : 0;
            column_set(summary, SLICE_HEAD(order) + i, (double)(head & kept_bits));
            column_set(summary, SLICE_TAIL(order) + i, (double)(tail & kept_bits));
        }
}

#define AUTOCORRELATION_KERNEL(bits, order)                                                        \
    KERNEL __launch_bounds__(GROUP) autocorrelation_##bits##_##order(const pass pass) {            \
        summarize_slice<bits, order>(pass);                                                        \
    }

AUTOCORRELATION_KERNEL(16, 12)
AUTOCORRELATION_KERNEL(16, 32)
AUTOCORRELATION_KERNEL(26, 12)
AUTOCORRELATION_KERNEL(26, 32)
AUTOCORRELATION_KERNEL(32, 32)

template <int ORDER> PORTABLE void weigh(const pass &pass) {
    const uint32_t index = thread_index(), slice = index / pass.plan.signals;
    if (slice >= pass.slice_count)
        return;
    if (pass.slice_places[slice].samples)
        weigh_slice(slice_column(pass, index), ORDER);
    else
        column_set(slice_column(pass, index), SLICE_LOG_SCALE, 0);
}

KERNELS_BY_ORDER(weigh)
