#include "backend/cases.h"

#include <stdio.h>

#include "base/portable.h"

enum { DEPTHS = FLAC_MAX_BITS - FLAC_MIN_BITS + 1, LEVELS = FLACUDA_MAX_LEVEL + 1 };

static void vary_format(struct test_case *test, size_t index) {
    test->format.bits = FLAC_MIN_BITS + index % DEPTHS;
    test->format.channels = 1 + (uint32_t)index / DEPTHS;
    test->kind = index % 3 ? SIGNAL_MUSIC : SIGNAL_COLLAGE;
    test->samples = 4500;
}

static const uint32_t usual_depths[] = {8, 16, 24, 32};
enum { SIGNAL_CASES = SIGNAL_KIND_COUNT * COUNT_OF(usual_depths) };

static void vary_signal(struct test_case *test, size_t index) {
    test->kind = index % SIGNAL_KIND_COUNT;
    test->format.bits = usual_depths[index / SIGNAL_KIND_COUNT];
}

static void vary_signal_at_best(struct test_case *test, size_t index) {
    vary_signal(test, index);
    test->settings.level = FLACUDA_MAX_LEVEL - (int32_t)index % 2;
    test->settings.lax = index % 3 == 0;
    test->samples = 3000;
}

// Around the orders, the slice, the block and a tile.
static const size_t edges[] = {1, 4, 12, 16, 32, 256, 256 + 48, 512, 4096, 8192};

static void vary_length(struct test_case *test, size_t index) {
    test->samples = edges[index / 3 % COUNT_OF(edges)] + index % 3 - 1;
    if (index >= 3 * COUNT_OF(edges)) {
        test->settings.level = 10;
        test->settings.lax = true;
    }
}

static void vary_around_span(struct test_case *test, size_t index) {
    enum { SPAN = 72 * 1024 };
    test->kind = SIGNAL_COLLAGE;
    test->format.channels = 1;
    test->settings.level = 9;
    test->samples = index < 3 ? SPAN + index - 1 : 2 * SPAN + 1000;
}

static void vary_level(struct test_case *test, size_t index) {
    static const struct audio_format formats[] = {
        {44100, 2, 16}, {16000, 1, 16}, {96000, 2, 24}, {48000, 3, 20}};
    test->settings.level = (int32_t)(index % LEVELS);
    test->settings.lax = index / LEVELS == COUNT_OF(formats);
    test->format = formats[index / LEVELS % COUNT_OF(formats)];
    test->kind = index % 2 ? SIGNAL_COLLAGE : SIGNAL_MUSIC;
    test->samples = 12000;
}

// One for each way that a frame header states a rate, and two that it cannot.
static const uint32_t rates[] = {1, 8000, 11025, 22050, 37000, 96001, 192000, 352800, 1048575};

static void vary_rate(struct test_case *test, size_t index) {
    test->format.sample_rate = rates[index];
}

static const int32_t block_sizes[] = {16, 17, 192, 255, 576, 1152, 4100, 4608, 16384, 32768, 65535};

static void vary_block_size(struct test_case *test, size_t index) {
    test->kind = SIGNAL_COLLAGE;
    test->settings.lax = true;
    test->settings.level = index % 2 ? 6 : 5;
    test->settings.block_size = block_sizes[index];
    test->samples = (size_t)block_sizes[index] + 3000;
}

static void vary_options(struct test_case *test, size_t index) {
    uint64_t dice = index;
    flacuda_settings *settings = &test->settings;
    test->kind = index % 2 ? SIGNAL_COLLAGE : SIGNAL_MUSIC;
    test->format.bits = usual_depths[dice_between(&dice, 1, 2)];
    settings->lax = true;
    settings->level = (int32_t)dice_between(&dice, 0, FLACUDA_MAX_LEVEL);
    settings->max_lpc_order = (int32_t)index;
    settings->precision = index % 3 ? 0 : 5 + (int32_t)index / 3;
    settings->max_partition_order = (int32_t)dice_between(&dice, 0, FLAC_MAX_PARTITION_ORDER);
    settings->min_partition_order =
        (int32_t)dice_between(&dice, 0, (uint32_t)settings->max_partition_order);
    settings->stereo = dice_between(&dice, 0, FLACUDA_STEREO_EXHAUSTIVE);
    settings->lpc = dice_between(&dice, 0, FLACUDA_LPC_BOTH);
}

static void vary_silence(struct test_case *test, size_t index) {
    static const enum signal_kind kinds[] = {SIGNAL_SILENCE, SIGNAL_DC, SIGNAL_COLLAGE};
    test->kind = kinds[index % COUNT_OF(kinds)];
    test->format.bits = usual_depths[index % COUNT_OF(usual_depths)];
    test->format.channels = 1 + (uint32_t)index / 12;
    test->settings.limit_min_bitrate = true;
    test->settings.level = index % 5 ? 5 + (int32_t)index % 5 : 0;
    test->settings.block_size = index % 2 ? 256 : FLACUDA_BY_LEVEL;
    test->samples = 4097 + index % 7;
}

const struct case_group case_groups[] = {
    {"formats", (size_t)DEPTHS *FLAC_MAX_CHANNELS, vary_format},
    {"signals", SIGNAL_CASES, vary_signal},
    {"signals-at-best", SIGNAL_CASES, vary_signal_at_best},
    {"lengths", COUNT_OF(edges) * 3 * 2, vary_length},
    {"spans", 4, vary_around_span},
    {"levels", (size_t)LEVELS * 5, vary_level},
    {"rates", COUNT_OF(rates), vary_rate},
    {"block-sizes", COUNT_OF(block_sizes), vary_block_size},
    {"options", FLAC_MAX_LPC_ORDER + 1, vary_options},
    {"min-bitrate", 36, vary_silence},
};
const size_t case_group_count = COUNT_OF(case_groups);

struct test_case case_of_group(const struct case_group *group, size_t index) {
    struct test_case test = {.kind = SIGNAL_MUSIC, .format = {44100, 2, 16}, .samples = 5000};
    flacuda_settings_init(&test.settings, sizeof test.settings);
    group->vary(&test, index);
    return test;
}

const char *case_name(const struct test_case *test) {
    static char name[200];
    snprintf(name, sizeof name, "%s, %zu samples, %u Hz, %u channels, %u bits, level %d%s",
             signal_name(test->kind), test->samples, test->format.sample_rate,
             test->format.channels, test->format.bits, test->settings.level,
             test->settings.lax ? " lax" : "");
    return name;
}
