// Every case decodes to its input in libFLAC, and without `lax` its frames keep to the subset.
#include <string.h>

#include "backend/encode.h"
#include "base/portable.h"
#include "check.h"
#include "decode.h"
#include "decode/libflac.h"

static void check_limits(const struct test_case *test, const struct decoded *decoded) {
    const flacuda_settings *settings = &test->settings;
    const bool low_rate = test->format.sample_rate <= 48000;
    if (!settings->lax) {
        CHECK(decoded->largest_block <= (low_rate ? 4608 : 16384));
        CHECK(decoded->highest_lpc_order <= (low_rate ? 12 : 32));
        CHECK(decoded->highest_partition_order <= 8);
    }
    // An option that is left to the level is -1, the largest unsigned number.
    CHECK(decoded->largest_block <= (uint32_t)settings->block_size);
    CHECK(decoded->highest_lpc_order <= (uint32_t)settings->max_lpc_order);
    CHECK(decoded->highest_partition_order <= (uint32_t)settings->max_partition_order);
    if (settings->level <= 8 && test->samples)
        CHECK(decoded->frames == DIVIDE_UP(test->samples, decoded->largest_block));
}

int main(void) {
    flacuda_context *context = context_for(FLACUDA_BACKEND_CPU);
    for (const struct case_group *group = case_groups; group < case_groups + case_group_count;
         group++)
        for (size_t i = 0; i < group->count; i++) {
            const struct test_case test = case_of_group(group, i);
            if (test.format.bits > LIBFLAC_MAX_BITS)
                continue;
            struct encoded_case encoded = encode_case(context, &test, i);
            const struct decoded decoded = decode_flac(encoded.flac, encoded.bytes);
            CHECK_THAT(decoded.samples == test.samples &&
                           memcmp(decoded.values, encoded.values,
                                  test.samples * test.format.channels * sizeof(int32_t)) == 0,
                       "%s: the audio changed", case_name(&test));
            check_limits(&test, &decoded);
            if (test.settings.limit_min_bitrate)
                CHECK(8 * (encoded.bytes - encoded.header_bytes) >= test.samples);
            free(decoded.values);
            encoded_case_free(&encoded);
        }
    flacuda_context_destroy(context);
}
