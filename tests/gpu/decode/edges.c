// Frames on either side of each limit that chance does not reach. Each is alone in its job, so its
// own numbers choose the filter.
#include "bit_sink.h"
#include "decode/subframe.h"
#include "rig.h"

static struct rig rig;

struct draft {
    struct audio_format format;
    uint32_t samples;
    struct bit_sink sink;
};

static struct draft begin(uint32_t channels, uint32_t bits, enum stereo_mode mode,
                          uint32_t samples) {
    struct draft draft = {.format = {44100, channels, bits}, .samples = samples};
    uint8_t header[FRAME_MAX_HEADER_BYTES];
    const uint32_t bytes = frame_write_header(header, draft.format, 0, 0, samples, mode);
    for (uint32_t i = 0; i < bytes; i++)
        put_bits(&draft.sink, header[i], 8);
    return draft;
}

// Ends the frame, and counts the sound ones among so many copies of it.
static uint32_t count_sound(struct draft *draft, uint32_t copies, uint32_t kept) {
    put_padding(&draft->sink);
    put_zeros(&draft->sink, 8 * FRAME_CRC_BYTES);
    const uint32_t bytes = (uint32_t)(draft->sink.bits / 8);
    mend_frame_crc(draft->sink.bytes, bytes);
    struct coded_frame *frames = calloc(copies, sizeof *frames);
    CHECK(frames);
    for (uint32_t i = 0; i < copies; i++)
        frames[i] = (struct coded_frame){.bytes = bytes, .samples = draft->samples, .kept = kept};
    const struct decode_job job = {.format = draft->format,
                                   .frames = frames,
                                   .frame_count = copies,
                                   .flac = {.bytes = draft->sink.bytes},
                                   .flac_bytes = bytes,
                                   .pcm_bytes = kept * SAMPLE_BYTES(draft->format)};
    const uint32_t sound = check_against_cpu(&rig, job, true, 0);
    free(frames);
    free(draft->sink.bytes);
    return sound;
}

// Only the first sample is kept, but all must fit.
static bool is_sound(struct draft *draft) {
    return count_sound(draft, 1, 1);
}

static void put_constant(struct draft *draft, int64_t value, uint32_t depth) {
    put_bits(&draft->sink, CODE_CONSTANT << 1, SUBFRAME_HEADER_BITS);
    put_bits(&draft->sink, (uint64_t)value, depth);
}

// A partition of one code.
static void put_residual(struct draft *draft, uint64_t folded, uint32_t parameter) {
    put_bits(&draft->sink, 1 << 4, RESIDUAL_HEADER_BITS);
    put_bits(&draft->sink, parameter, RICE_NARROW_FIELD + 1);
    put_unary(&draft->sink, folded >> parameter);
    put_bits(&draft->sink, folded, parameter);
}

// One 16-bit sample, predicted from `order` equal ones by the most negative coefficients.
static bool is_sound_prediction(uint32_t order, int32_t before, uint32_t shift, int64_t residual) {
    struct draft draft = begin(1, 16, STEREO_LEFT_RIGHT, order + 1);
    put_bits(&draft.sink, (CODE_LPC + order) << 1, SUBFRAME_HEADER_BITS);
    for (uint32_t i = 0; i < order; i++)
        put_bits(&draft.sink, (uint64_t)before, 16);
    put_bits(&draft.sink, FLAC_MAX_PRECISION - 1, LPC_PRECISION_BITS);
    put_bits(&draft.sink, shift, LPC_SHIFT_BITS);
    for (uint32_t i = 0; i < order; i++)
        put_bits(&draft.sink, (uint64_t)-16384, FLAC_MAX_PRECISION);
    put_residual(&draft, residual < 0 ? -2 * residual - 1 : 2 * residual, RICE_WIDE_MAX);
    return is_sound(&draft);
}

static void test_sums_are_exact(void) {
    CHECK(is_sound_prediction(1, -2, 0, -1));
    CHECK(!is_sound_prediction(1, -2, 0, 0));
    CHECK(is_sound_prediction(4, INT16_MIN, 15, -65536)); // the sum is 2^31
    CHECK(is_sound_prediction(32, INT16_MIN, 15, -524288));
    CHECK(!is_sound_prediction(8, INT16_MIN, 0, 0));         // the sum is 2^32
    CHECK(!is_sound_prediction(4, INT16_MIN, 0, INT32_MAX)); // the sample is 2^32 - 1
}

static bool is_sound_residual(uint64_t folded, uint32_t parameter, uint32_t kept) {
    struct draft draft = begin(1, 32, STEREO_LEFT_RIGHT, 1);
    put_bits(&draft.sink, CODE_FIXED << 1, SUBFRAME_HEADER_BITS);
    put_residual(&draft, folded, parameter);
    return count_sound(&draft, 1, kept);
}

static void test_long_codes(void) {
    for (uint32_t kept = 0; kept < 2; kept++) {
        for (uint32_t zeros = 28; zeros < 36; zeros++)
            CHECK(is_sound_residual(zeros, 0, kept));
        CHECK(is_sound_residual(1 << 20, 0, kept));
        CHECK(is_sound_residual(UINT32_MAX - 1, RICE_WIDE_MAX, kept));
        CHECK(!is_sound_residual(UINT32_MAX, RICE_WIDE_MAX, kept));
        CHECK(!is_sound_residual(UINT64_C(1) << 32, RICE_WIDE_MAX, kept));
    }
}

static bool is_sound_pair(uint32_t bits, enum stereo_mode mode, int64_t first, int64_t second,
                          uint32_t kept) {
    struct draft draft = begin(2, bits, mode, 40);
    put_constant(&draft, first, subframe_depth(bits, mode, 0));
    put_constant(&draft, second, subframe_depth(bits, mode, 1));
    return count_sound(&draft, 1, kept);
}

static void test_joined_channels_must_fit(uint32_t bits) {
    const int64_t most = (INT64_C(1) << (bits - 1)) - 1, least = -most - 1, span = most - least;
    CHECK(is_sound_pair(bits, STEREO_LEFT_SIDE, most, span, 1));
    CHECK(is_sound_pair(bits, STEREO_SIDE_RIGHT, -span, most, 1));
    CHECK(is_sound_pair(bits, STEREO_MID_SIDE, -1, span, 1));
    CHECK(!is_sound_pair(bits, STEREO_LEFT_SIDE, most, -1, 1));
    CHECK(!is_sound_pair(bits, STEREO_LEFT_SIDE, most, -span - 1, 1));
    CHECK(!is_sound_pair(bits, STEREO_SIDE_RIGHT, -1, least, 1));
    CHECK(!is_sound_pair(bits, STEREO_MID_SIDE, 0, span, 1));
    CHECK(is_sound_pair(bits, STEREO_MID_SIDE, 0, span, 0));
}

static bool is_sound_padding(uint32_t padding) {
    struct draft draft = begin(1, 12, STEREO_LEFT_RIGHT, 16);
    put_constant(&draft, 7, 12);
    put_bits(&draft.sink, padding, 4);
    return is_sound(&draft);
}

// Worked out, these would be ten billion values.
static void test_unwanted_frames_cost_only_their_bytes(void) {
    enum { COPIES = 20000 };
    struct draft draft = begin(FLAC_MAX_CHANNELS, 16, STEREO_LEFT_RIGHT, FLAC_MAX_BLOCK);
    for (uint32_t channel = 0; channel < FLAC_MAX_CHANNELS; channel++)
        put_constant(&draft, channel, 16);
    CHECK(count_sound(&draft, COPIES, 0) == COPIES);
}

int main(void) {
    rig = rig_open();
    test_sums_are_exact();
    test_long_codes();
    for (uint32_t bits = FLAC_MIN_BITS; bits <= FLAC_MAX_BITS; bits++)
        test_joined_channels_must_fit(bits);
    CHECK(is_sound_padding(0) && !is_sound_padding(1) && !is_sound_padding(8));
    test_unwanted_frames_cost_only_their_bytes();
    rig_close(&rig);
    return 0;
}
