#include "encode/model/plan.h"

#include "format/frame.h"

// How hard a level searches; plan.h explains the fields. `granule` is the step between variable
// block sizes at the CD rate, or 0 for a fixed size.
struct level {
    uint16_t max_order, max_partition_order, stereo_slack, orders_tried, precisions_tried,
        shortlisted, flip_roundings, refits, every_fixed_order, exact_sizes, use_lattice, granule,
        cpu_cost;
};

enum { SPEECH_RATE = 24000 }; // and below
enum { ADAPTIVE_SLACK = 0, EXHAUSTIVE_SLACK = 1 << 15 };

// clang-format off
static const struct level levels[FLACUDA_MAX_LEVEL + 1] = {
  // order parts slack orders precs short    flip refits fixed exact lattice granule cost
    {   4,    5,    0,     1,    2,    1,      0,     0,    0,    0,      0,      0,  60},
    {   4,    6,    4,     2,    3,    1,      0,     0,    0,    0,      0,      0,  60},
    {   6,    6,    4,     2,    3,    1,      0,     0,    0,    0,      0,      0,  75},
    {   8,    6,    4,     2,    3,    1,      0,     0,    0,    0,      0,      0,  75},
    {  10,    6,    4,     2,    3,    1,      0,     0,    0,    0,      0,      0,  90},
    {  12,    7,   16,     4,    4,    1,      0,     0,    0,    0,      0,      0, 100},
    {  12,    7,   16,     4,    4,    1,      1,     1,    0,    1,      0,      0, 150},
    {  32,    7,   32,     4,    4,    2,      1,     2,    0,    1,      0,      0, 270},
    {  32,    8,  256,     6,    5,    3,      1,     2,    1,    1,      1,      0, 480},
    {  32,    8,   32,     4,    4,    2,      1,     2,    1,    1,      1,   1024, 480},
    {  32,    8,  256,     6,    5,    3,      1,     3,    1,    1,      1,    512, 720},
    {  32,    8,  256,     6,    5,    4,      1,     4,    1,    1,      1,    256,1200},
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

// One predictor suits a sound for a certain time, so blocks grow with the rate. At low rates,
// shorter blocks than these would gain a little on speech and lose more on music.
static uint32_t fixed_block_for_rate(uint32_t rate) {
    return rate <= SPEECH_RATE ? 2048 : rate <= 96000 ? 4096 : 8192;
}

static void plan_blocks(struct plan *plan, const struct level *level,
                        const flacuda_settings *settings, bool low_rate_subset) {
    const uint32_t rate = plan->format.sample_rate;
    const uint32_t delay = settings->max_delay ? settings->max_delay : UINT32_MAX;
    const uint32_t longest = low_rate_subset ? SUBSET_LOW_RATE_MAX_BLOCK : SUBSET_MAX_BLOCK;
    // The level's granule is made finer at low rates, and coarser where blocks may be long.
    const uint32_t scaled = rate <= SPEECH_RATE ? level->granule / 4u
                            : low_rate_subset   ? level->granule
                                                : level->granule * 2u;
    const uint32_t granule = GREATER(scaled, SLICE);
    const uint32_t lengths = LESSER(LESSER(longest, delay) / granule, MAX_SPLIT_LENGTHS);
    if (!level->granule || settings->block_size != FLACUDA_BY_LEVEL || lengths < 2) {
        const uint32_t block = chosen(settings->block_size, fixed_block_for_rate(rate));
        plan->min_block = plan->max_block = plan->span = LESSER(block, delay);
        return;
    }
    // A span's end forces a block boundary, which costs little if spans are many blocks long.
    enum { LEAST_SPAN = 72 * 1024 };
    static_assert(LEAST_SPAN / SLICE + MAX_SPLIT_LENGTHS <= MAX_SPAN_GRANULES, "spans fit");
    plan->min_block = granule;
    plan->max_block = lengths * granule;
    plan->span = LESSER(ROUND_UP(LEAST_SPAN, plan->max_block), delay / granule * granule);
}

static void plan_predictors(struct plan *plan, const struct level *level,
                            const flacuda_settings *settings, bool low_rate_subset) {
    // A fit learns nothing from a block's first `analysis_order` samples, so short blocks need a
    // low order.
    const uint32_t most =
        low_rate_subset || plan->max_block < SLICE ? SUBSET_LOW_RATE_MAX_ORDER : FLAC_MAX_LPC_ORDER;
    const uint32_t by_level = LESSER(LESSER(level->max_order, most), plan->max_block / 4);
    const uint32_t order = chosen(settings->max_lpc_order, by_level);
    const bool is_quick = order <= QUICK_ORDER;
    plan->max_order = order;
    plan->analysis_order = is_quick ? GREATER(ROUND_UP(order, 4), 4) : FLAC_MAX_LPC_ORDER;
    plan->use_covariance = order && settings->lpc != FLACUDA_LPC_LATTICE;
    // At a high order, the lattice and flipped roundings would each take longer than all the rest.
    plan->use_lattice =
        order && (settings->lpc == FLACUDA_LPC_BY_LEVEL ? level->use_lattice && is_quick
                                                        : settings->lpc != FLACUDA_LPC_COVARIANCE);
    plan->precision = chosen(settings->precision, 0);
    plan->orders_tried = LESSER(level->orders_tried * (is_quick ? 1u : 2u), order);
    plan->precisions_tried = plan->precision ? 1 : level->precisions_tried;
    plan->shortlisted = LESSER(level->shortlisted, plan->orders_tried * plan->precisions_tried);
    plan->flip_roundings = level->flip_roundings && is_quick;
    plan->every_fixed_order = level->every_fixed_order;
    plan->refits = plan->use_covariance ? level->refits : 0;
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
        .stereo_slack = settings->stereo == FLACUDA_STEREO_ADAPTIVE     ? ADAPTIVE_SLACK
                        : settings->stereo == FLACUDA_STEREO_EXHAUSTIVE ? EXHAUSTIVE_SLACK
                                                                        : level->stereo_slack,
        .min_partition_order = min_partition,
        .max_partition_order = LESSER(max_partition, MAX_SEARCHED_PARTITION_ORDER),
        .exact_sizes = level->exact_sizes,
        .limit_min_bitrate = settings->limit_min_bitrate != 0,
    };
    plan_blocks(plan, level, settings, low_rate_subset);
    plan_predictors(plan, level, settings, low_rate_subset);
    plan->cpu_cost = level->cpu_cost * (plan->max_order > QUICK_ORDER ? 3 : 1);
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

uint64_t plan_max_bytes(const struct plan *plan, uint64_t samples) {
    // The bound is verbatim subframes, plus a bit for the side channel, plus a bit for each sample:
    // rice_estimate may be that much short, so a chosen predictor may take more than verbatim.
    const uint32_t channels = plan->format.channels;
    const uint64_t sample_bits = channels * (plan->format.bits + 1) + 1;
    const uint64_t frame_bytes = FRAME_MAX_HEADER_BYTES + 2 * channels + 1 + FRAME_CRC_BYTES;
    return DIVIDE_UP(samples * sample_bits, 8) + plan_max_frames(plan, samples) * frame_bytes;
}
