#include "encode/model/plan.h"

#include "format/frame.h"

// plan.h explains the fields. `granule` is 0 for a fixed block size. The second column of nudges
// is for speech, in which a slice is a long time.
struct level {
    uint16_t max_order, max_partition_order, granule, nudges, speech_nudges, cpu_cost;
    struct effort effort;
};

enum { SPEECH_RATE = 24000 }; // and below
enum { ADAPTIVE_SLACK = 0, EXHAUSTIVE_SLACK = 1 << 15 };

// clang-format off
static const struct level levels[FLACUDA_MAX_LEVEL + 1] = {
//                                   first round                          refits
// order parts granule nudges  cost  slack orders precs short  miss exact count shifts short flip
    { 4,   5,      0,   0, 0,    60, {  0,    1,    2,    1,    32,   0,    0,    0,    0,   0}},
    { 4,   6,      0,   0, 0,    60, {  4,    2,    3,    1,    32,   0,    0,    0,    0,   0}},
    { 6,   6,      0,   0, 0,    75, {  4,    2,    3,    1,    32,   0,    0,    0,    0,   0}},
    { 8,   6,      0,   0, 0,    75, {  4,    2,    3,    1,    32,   0,    0,    0,    0,   0}},
    {10,   6,      0,   0, 0,    90, {  4,    2,    3,    1,    32,   0,    0,    0,    0,   0}},
    {12,   7,      0,   0, 0,   100, { 16,    4,    4,    1,    16,   0,    0,    0,    0,   0}},
    {12,   7,      0,   0, 0,   150, { 16,    4,    4,    1,    16,   1,    1,    5,    1,   0}},
    {32,   7,      0,   0, 0,   180, { 16,    4,    4,    1,    16,   1,    1,    5,    2,   0}},
    {32,   8,      0,   0, 0,   230, { 16,    4,    4,    1,    16,   1,    2,    5,    2,   0}},
    {32,   8,   1024,   0, 0,   600, { 16,    4,    4,    1,    16,   1,    2,    5,    2,   0}},
    {32,   8,    512,   0, 0,   700, { 16,    4,    4,    1,    16,   1,    2,    5,    2,   0}},
    {32,   8,    512,   0, 1,  1000, { 16,    4,    4,    1,     8,   1,    3,    6,    4,   1}},
    {32,   8,    256,   5,10,  4000, { 64,    6,    5,    4,     4,   1,    8,    8,    8,   4}},
};
// clang-format on

static bool check_range(const char *name, int32_t value, int32_t least, int32_t most,
                        struct failure *failure) {
    if (value >= least && value <= most)
        return true;
    return fail(failure, FLACUDA_ERROR_ARGUMENT, "the %s must be from %d to %d, not %d", name,
                least, most, value);
}

static bool check_option(const char *name, int32_t value, int32_t least, int32_t most,
                         struct failure *failure) {
    return value == FLACUDA_BY_LEVEL || check_range(name, value, least, most, failure);
}

static bool check_subset(const flacuda_settings *settings, const char *name, int32_t value,
                         int32_t most, const char *where, struct failure *failure) {
    if (settings->lax || value <= most)
        return true;
    return fail(failure, FLACUDA_ERROR_ARGUMENT,
                "%s of %d is outside the streamable subset, which allows %d%s; the lax "
                "setting (--lax) allows it",
                name, value, most, where);
}

bool plan_check_settings(const flacuda_settings *settings, struct failure *failure) {
    const int32_t min_partition = settings->min_partition_order,
                  max_partition = settings->max_partition_order;
    if (settings->max_delay && settings->max_delay < FLAC_MIN_BLOCK)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "the delay must be at least %d samples",
                    FLAC_MIN_BLOCK);
    return check_range("level", settings->level, 0, FLACUDA_MAX_LEVEL, failure) &&
           check_range("stereo mode", (int32_t)settings->stereo, 0, FLACUDA_STEREO_EXHAUSTIVE,
                       failure) &&
           check_range("LPC method", (int32_t)settings->lpc, 0, FLACUDA_LPC_BOTH, failure) &&
           check_option("block size", settings->block_size, FLAC_MIN_BLOCK, FLAC_MAX_BLOCK,
                        failure) &&
           check_option("LPC order", settings->max_lpc_order, 0, FLAC_MAX_LPC_ORDER, failure) &&
           (settings->precision == 0 ||
            check_option("precision", settings->precision, 5, FLAC_MAX_PRECISION, failure)) &&
           check_option("partition order", max_partition, 0, FLAC_MAX_PARTITION_ORDER, failure) &&
           check_option("least partition order", min_partition, 0, FLAC_MAX_PARTITION_ORDER,
                        failure) &&
           check_subset(settings, "a block size", settings->block_size, SUBSET_MAX_BLOCK, "",
                        failure) &&
           check_subset(settings, "a partition order",
                        max_partition == FLACUDA_BY_LEVEL ? min_partition : max_partition,
                        SUBSET_MAX_PARTITION_ORDER, "", failure);
}

static bool check_low_rate_limits(struct audio_format format, const flacuda_settings *settings,
                                  struct failure *failure) {
    const char *where = " up to 48 kHz";
    return format.sample_rate > SUBSET_LOW_RATE ||
           (check_subset(settings, "a block size", settings->block_size, SUBSET_LOW_RATE_MAX_BLOCK,
                         where, failure) &&
            check_subset(settings, "an LPC order", settings->max_lpc_order,
                         SUBSET_LOW_RATE_MAX_ORDER, where, failure));
}

static uint32_t chosen(int32_t setting, uint32_t by_level) {
    return setting == FLACUDA_BY_LEVEL ? by_level : (uint32_t)setting;
}

// FFmpeg cannot seek in a stream that has a frame of over 104 KiB. Blocks of this many samples stay
// under that however they compress, or else are no longer than any stream's may be.
static uint32_t seekable_block(const struct plan *plan) {
    enum { MAX_FRAME_BITS = 8 * 103 * 1024 };
    return GREATER(MAX_FRAME_BITS / plan_max_sample_bits(plan), SUBSET_LOW_RATE_MAX_BLOCK);
}

// One predictor suits a sound for a certain time, so blocks grow with the rate. At low rates,
// shorter blocks than these would gain a little on speech and lose more on music.
static uint32_t usual_block(const struct plan *plan) {
    const uint32_t rate = plan->format.sample_rate;
    return rate <= SPEECH_RATE ? 2048 : rate <= 96000 || seekable_block(plan) < 8192 ? 4096 : 8192;
}

// A granule follows the rate too, unless it is already as fine as can be.
static uint32_t granule_for_rate(const struct level *level, uint32_t rate) {
    if (rate <= SPEECH_RATE || level->granule <= SLICE)
        return LESSER(level->granule, SLICE);
    return level->granule * (rate <= SUBSET_LOW_RATE ? 1u : 2u);
}

// Blocks of over 16384 samples gain little, so only the highest level takes them.
static uint32_t longest_block(const struct plan *plan, const flacuda_settings *settings,
                              bool low_rate_subset) {
    if (low_rate_subset)
        return SUBSET_LOW_RATE_MAX_BLOCK;
    if (!settings->lax)
        return LESSER(seekable_block(plan), SUBSET_MAX_BLOCK);
    return settings->level == FLACUDA_MAX_LEVEL ? 2 * SUBSET_MAX_BLOCK : SUBSET_MAX_BLOCK;
}

static void plan_blocks(struct plan *plan, const struct level *level,
                        const flacuda_settings *settings, bool low_rate_subset) {
    const uint32_t rate = plan->format.sample_rate;
    const uint32_t delay = settings->max_delay ? settings->max_delay : UINT32_MAX;
    const uint32_t longest = LESSER(longest_block(plan, settings, low_rate_subset), delay);
    const uint32_t granule = granule_for_rate(level, rate);
    const uint32_t lengths = granule ? longest / granule : 0;
    if (settings->block_size != FLACUDA_BY_LEVEL || lengths < 2) {
        const uint32_t block = chosen(settings->block_size, usual_block(plan));
        plan->min_block = plan->max_block = plan->span = LESSER(block, delay);
        return;
    }
    plan->nudges = rate <= SPEECH_RATE ? level->speech_nudges : level->nudges;
    plan->min_block = granule;
    plan->max_block = lengths * granule;
    plan->grid_block = LESSER(usual_block(plan), plan->max_block);
    // A span's end forces a block boundary, which costs little if spans are many blocks long.
    enum { LEAST_SPAN = 72 * 1024 };
    static_assert(2 * LEAST_SPAN / SLICE + MAX_SPLIT_LENGTHS <= MAX_SPAN_GRANULES, "spans fit");
    static_assert(2 * SUBSET_MAX_BLOCK / SLICE <= MAX_SPLIT_LENGTHS, "lengths fit");
    const uint32_t least_span = settings->level == FLACUDA_MAX_LEVEL ? 2 * LEAST_SPAN : LEAST_SPAN;
    plan->span = LESSER(ROUND_UP(least_span, plan->max_block), delay / granule * granule);
}

static void plan_predictors(struct plan *plan, const struct level *level,
                            const flacuda_settings *settings, bool low_rate_subset) {
    // A fit learns nothing from a block's first `analysis_order` samples, so short blocks need a
    // low order.
    const uint32_t most =
        low_rate_subset || plan->max_block < SLICE ? SUBSET_LOW_RATE_MAX_ORDER : FLAC_MAX_LPC_ORDER;
    const uint32_t by_level = LESSER(LESSER(level->max_order, most), plan->max_block / 4);
    const uint32_t order = chosen(settings->max_lpc_order, by_level);
    plan->max_order = order;
    plan->analysis_order =
        order <= QUICK_ORDER ? GREATER(ROUND_UP(order, 4), 4) : FLAC_MAX_LPC_ORDER;
    plan->use_covariance = order && settings->lpc != FLACUDA_LPC_LATTICE;
    plan->use_lattice =
        order && (settings->lpc == FLACUDA_LPC_LATTICE || settings->lpc == FLACUDA_LPC_BOTH);
    plan->precision = chosen(settings->precision, 0);
}

struct plan plan_with_effort_of(const struct plan *plan, int level) {
    struct plan changed = *plan;
    struct effort *effort = &changed.effort;
    *effort = levels[level].effort;
    if (plan->stereo == FLACUDA_STEREO_ADAPTIVE)
        effort->stereo_slack = ADAPTIVE_SLACK;
    if (plan->stereo == FLACUDA_STEREO_EXHAUSTIVE)
        effort->stereo_slack = EXHAUSTIVE_SLACK;
    if (plan->precision)
        effort->precisions_tried = 1;
    // At order 32 there are so many flips to price that only the highest level tries them.
    if (plan->max_order > QUICK_ORDER && level < FLACUDA_MAX_LEVEL) {
        effort->refits -= effort->flipping_refits;
        effort->flipping_refits = 0;
    }
    if (!plan->use_covariance)
        effort->refits = 0;
    effort->orders_tried = LESSER(effort->orders_tried, plan->max_order);
    effort->shortlisted =
        LESSER(effort->shortlisted, effort->orders_tried * effort->precisions_tried);
    return changed;
}

bool plan_make(struct plan *plan, struct audio_format format, const flacuda_settings *settings,
               struct failure *failure) {
    if (!plan_check_settings(settings, failure) || !format_check(format, failure) ||
        !check_low_rate_limits(format, settings, failure))
        return false;
    const struct level *level = &levels[settings->level];
    const bool low_rate_subset = !settings->lax && format.sample_rate <= SUBSET_LOW_RATE;
    const bool mid_side = format.channels == 2 && settings->stereo != FLACUDA_STEREO_INDEPENDENT;
    const uint32_t min_partition = chosen(settings->min_partition_order, 0);
    const uint32_t max_partition =
        chosen(settings->max_partition_order, GREATER(level->max_partition_order, min_partition));
    *plan = (struct plan){
        .format = format,
        .signals = mid_side ? 4 : format.channels,
        .stereo = settings->stereo,
        .min_partition_order = min_partition,
        .max_partition_order = LESSER(max_partition, MAX_SEARCHED_PARTITION_ORDER),
        .limit_min_bitrate = settings->limit_min_bitrate != 0,
    };
    plan_blocks(plan, level, settings, low_rate_subset);
    plan_predictors(plan, level, settings, low_rate_subset);
    plan->cpu_cost = level->cpu_cost * (plan->max_order > QUICK_ORDER ? 2 : 1);
    *plan = plan_with_effort_of(plan, settings->level);
    return true;
}

const char *plan_subset_exception(const struct plan *plan) {
    if (!frame_rate_code(plan->format.sample_rate))
        return "frame headers have no code for this sample rate";
    if (!frame_depth_code(plan->format.bits))
        return "frame headers have no code for this bit depth";
    return NULL;
}

struct streaminfo plan_streaminfo(const struct plan *plan) {
    return (struct streaminfo){
        .format = plan->format, .min_block = plan->min_block, .max_block = plan->max_block};
}

uint64_t plan_max_frames(const struct plan *plan, uint64_t samples) {
    return DIVIDE_UP(samples, plan->min_block);
}

uint32_t plan_max_sample_bits(const struct plan *plan) {
    // The bound is verbatim subframes, plus a bit for the side channel, plus a bit for each value:
    // rice_estimate may be that much short, so a chosen predictor may take more than verbatim.
    return plan->format.channels * (plan->format.bits + 1) + 1;
}

uint64_t plan_max_bytes(const struct plan *plan, uint64_t samples) {
    const uint32_t channels = plan->format.channels;
    const uint64_t frame_bytes = FRAME_MAX_HEADER_BYTES + 2 * channels + 1 + FRAME_CRC_BYTES;
    return DIVIDE_UP(samples * plan_max_sample_bits(plan), 8) +
           plan_max_frames(plan, samples) * frame_bytes;
}
