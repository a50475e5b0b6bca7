// Each rule of a frame, just kept and just broken, behind a right CRC.
#include "bit_sink.h"
#include "decoders.h"
#include "format/frame.h"
#include "frame_writer.h"

enum { COPIES = 19 }; // of a frame in one job: more than a batch, and an odd lane out

static struct bit_sink begin_frame(uint32_t channels, uint32_t bits, uint32_t samples,
                                   enum stereo_mode mode) {
    struct bit_sink sink = {0};
    put_zeros(&sink, 8 * (size_t)FRAME_MAX_HEADER_BYTES);
    const struct audio_format format = {44100, channels, bits};
    sink.bits = 8 * (size_t)frame_write_header(sink.bytes, format, 0, 0, samples, mode);
    return sink;
}

// Ends the frame and frees it. Zeros follow it, so that it cannot be cut.
static bool is_sound(struct bit_sink *sink, struct audio_format format, uint32_t samples,
                     uint32_t kept) {
    put_padding(sink);
    put_zeros(sink, 16);
    const uint32_t length = sink->bits / 8;
    mend_frame_crc(sink->bytes, length);
    put_zeros(sink, 4096);
    struct coded_frame frames[COPIES];
    uint32_t verdicts[COPIES];
    const uint32_t kept_bytes = kept * SAMPLE_BYTES(format);
    for (uint32_t n = 0; n < COPIES; n++)
        frames[n] = (struct coded_frame){0, sink->bits / 8, samples, 0, kept, n * kept_bytes};
    struct decode_job job = {.format = format,
                             .frames = frames,
                             .verdicts = verdicts,
                             .frame_count = COPIES,
                             .flac.bytes = sink->bytes,
                             .flac_bytes = sink->bits / 8,
                             .pcm.bytes = malloc(COPIES * kept_bytes + 1),
                             .pcm_bytes = COPIES * kept_bytes};
    decode_on_each(&job);
    CHECK(verdicts[0] == length || verdicts[0] == FRAME_IS_DAMAGED);
    for (uint32_t n = 1; n < COPIES; n++)
        CHECK(verdicts[n] == verdicts[0]);
    free(job.pcm.bytes);
    free(sink->bytes);
    return verdicts[0] == length;
}

// Mono frames of 4 bits, spelt out. A partition of zeros is an escape with no bits.
#define ZEROS "1111 00000 "
static const struct {
    const char *rule, *bits;
    uint32_t samples;
    bool is_sound;
} spelt[] = {
    {"a constant", "0 000000 0 0111", 4, true},
    {"padding that is not zero", "0 000000 0 0111 0001", 4, false},
    {"a first bit that is not zero", "1 000000 0 0111", 4, false},
    {"a reserved kind", "0 000010 0 0111", 1, false},
    {"fixed order 4", "0 001100 0 0000 0000 0000 0000 00 0000" ZEROS, 8, true},
    {"fixed order 5", "0 001101 0 0000 0000 0000 0000 0000 00 0000" ZEROS, 8, false},
    {"all bits but one wasted", "0 000000 1 001 1", 4, true},
    {"all bits wasted", "0 000000 1 0001", 4, false},
    {"precision 15", "0 100000 0 0000 1110 00000 000000000000000 00 0000" ZEROS, 4, true},
    {"precision 16", "0 100000 0 0000 1111 00000 0000000000000000 00 0000" ZEROS, 4, false},
    {"shift 15", "0 100000 0 0000 0000 01111 0 00 0000" ZEROS, 4, true},
    {"a negative shift", "0 100000 0 0000 0000 10000 0 00 0000" ZEROS, 4, false},
    {"wide parameters", "0 001000 0 01 0000 1" ZEROS, 4, true},
    {"a reserved coding", "0 001000 0 10 0000 11" ZEROS, 4, false},
    {"even partitions", "0 001000 0 00 0001" ZEROS ZEROS, 6, true},
    {"uneven partitions", "0 001000 0 00 0001" ZEROS ZEROS, 7, false},
    {"an empty first partition", "0 001010 0 0000 0000 00 0001" ZEROS ZEROS, 4, true},
    {"partitions shorter than the order", "0 001011 0 0000 0000 0000 00 0001" ZEROS ZEROS, 4,
     false},
    {"one residual", "0 001010 0 0000 0000 00 0000" ZEROS, 3, true},
    {"no residual", "0 001010 0 0000 0000 00 0000" ZEROS, 2, false},
    {"an order beyond the block", "0 001010 0 0000 0000 00 0000" ZEROS, 1, false},
};

static void check_syntax(uint32_t i, uint32_t kept) {
    struct bit_sink sink = begin_frame(1, 4, spelt[i].samples, STEREO_LEFT_RIGHT);
    for (const char *bit = spelt[i].bits; *bit; bit++)
        put_bits(&sink, *bit == '1', *bit != ' ');
    CHECK_THAT(is_sound(&sink, (struct audio_format){44100, 1, 4}, spelt[i].samples, kept) ==
                   spelt[i].is_sound,
               "%s", spelt[i].rule);
}

enum { SAMPLES = 37 }; // some for the lanes, and some left over

// `level` throughout, until `step` is added at `place`.
static void put_step(struct bit_sink *sink, uint32_t depth, uint32_t wasted, int64_t level,
                     uint32_t place, int64_t step, uint32_t parameter) {
    put_bits(sink, (CODE_FIXED + 1) << 1 | (wasted > 0), 8);
    if (wasted)
        put_unary(sink, wasted - 1);
    put_bits(sink, level, depth - wasted);
    put_bits(sink, 1 << 9 | parameter, RESIDUAL_HEADER_BITS + 5);
    for (uint32_t i = 1; i < SAMPLES; i++) {
        const uint64_t folded = i != place ? 0 : step < 0 ? -2 * step - 1 : 2 * step;
        put_unary(sink, folded >> parameter);
        put_bits(sink, folded, parameter);
    }
}

static bool step_is_sound(uint32_t bits, uint32_t wasted, int64_t level, uint32_t place,
                          int64_t step, uint32_t parameter, uint32_t kept) {
    struct bit_sink sink = begin_frame(1, bits, SAMPLES, STEREO_LEFT_RIGHT);
    put_step(&sink, bits, wasted, level, place, step, parameter);
    return is_sound(&sink, (struct audio_format){44100, 1, bits}, SAMPLES, kept);
}

// One kept sample has all of them checked, and none has none checked.
static void check_sample_limits(uint32_t bits, uint32_t wasted, uint32_t place) {
    const int64_t high = (INT64_C(1) << (bits - wasted - 1)) - 1, low = -high - 1;
    CHECK(step_is_sound(bits, wasted, high - 1, place, 1, 0, 1));
    CHECK(step_is_sound(bits, wasted, low + 1, place, -1, 0, 1));
    CHECK(!step_is_sound(bits, wasted, high, place, 1, 0, 1));
    CHECK(!step_is_sound(bits, wasted, low, place, -1, 0, 1));
    CHECK(step_is_sound(bits, wasted, high, place, 1, 0, 0));
}

static void check_residual_limits(uint32_t parameter, uint32_t place, uint32_t kept) {
    const int64_t most = INT32_MAX;
    CHECK(step_is_sound(32, 0, -9, place, most, parameter, kept));
    CHECK(step_is_sound(32, 0, 9, place, -most, parameter, kept));
    CHECK(!step_is_sound(32, 0, -9, place, most + 1, parameter, kept));
    CHECK(!step_is_sound(32, 0, 9, place, -most - 1, parameter, kept));
    CHECK(!step_is_sound(32, 0, 0, place, most + 2, parameter, kept));
}

// The weights sum to one, by way of the largest sums that can cancel. A rounding error in either
// direction would take one of the two levels out of range.
static void check_exact_sums(int64_t level, uint32_t shift) {
    enum { ORDER = FLAC_MAX_LPC_ORDER, BLOCK = 100, MOST = (1 << (FLAC_MAX_PRECISION - 1)) - 1 };
    struct bit_sink sink = begin_frame(1, 32, BLOCK, STEREO_LEFT_RIGHT);
    put_bits(&sink, (CODE_LPC + ORDER) << 1, 8);
    for (int i = 0; i < ORDER; i++)
        put_bits(&sink, level, 32);
    put_bits(&sink, FLAC_MAX_PRECISION - 1, LPC_PRECISION_BITS);
    put_bits(&sink, shift, LPC_SHIFT_BITS);
    for (int j = 0; j < ORDER; j++)
        put_bits(&sink, j >= ORDER / 2 ? MOST : (j ? 0 : 1 << shift) - MOST, FLAC_MAX_PRECISION);
    put_bits(&sink, 15 << 5, RESIDUAL_HEADER_BITS + RICE_NARROW_FIELD + 5); // all zeros
    CHECK(is_sound(&sink, (struct audio_format){44100, 1, 32}, BLOCK, 1));
}

// Both subframes fit their own depths, whether or not `left` and `right` fit the frame's.
static bool pair_is_sound(uint32_t bits, enum stereo_mode mode, int64_t left, int64_t right) {
    const int64_t side = left - right, mid = (left + right) >> 1;
    const bool side_is_first = mode == STEREO_SIDE_RIGHT;
    struct bit_sink sink = begin_frame(2, bits, SAMPLES, mode);
    const int64_t first = side_is_first ? side : mode == STEREO_LEFT_SIDE ? left : mid;
    put_step(&sink, bits + side_is_first, 0, first, 0, 0, 0);
    put_step(&sink, bits + !side_is_first, 0, side_is_first ? right : side, 0, 0, 0);
    return is_sound(&sink, (struct audio_format){44100, 2, bits}, SAMPLES, 1);
}

static void check_stereo_limits(uint32_t bits, enum stereo_mode mode) {
    const int64_t high = (INT64_C(1) << (bits - 1)) - 1, low = -high - 1;
    CHECK(pair_is_sound(bits, mode, high, low) && pair_is_sound(bits, mode, low, high));
    const int64_t beyond[] = {high + 1, low - 1, 2 * high, 2 * low};
    for (size_t i = 0; i < COUNT_OF(beyond); i++) {
        CHECK(mode == STEREO_LEFT_SIDE || !pair_is_sound(bits, mode, beyond[i], 0));
        CHECK(mode == STEREO_SIDE_RIGHT || !pair_is_sound(bits, mode, -1, beyond[i]));
    }
}

int main(void) {
    for (uint32_t i = 0; i < COUNT_OF(spelt); i++) {
        check_syntax(i, 0);
        check_syntax(i, 1);
    }
    for (uint32_t bits = FLAC_MIN_BITS; bits <= FLAC_MAX_BITS; bits++) {
        for (uint32_t place = 1; place < SAMPLES; place++)
            check_sample_limits(bits, place % 3 ? 0 : place % (bits - 1), place);
        for (enum stereo_mode mode = STEREO_LEFT_SIDE; mode <= STEREO_MID_SIDE; mode++)
            check_stereo_limits(bits, mode);
    }
    for (uint32_t shift = 0; shift < FLAC_MAX_SHIFT; shift++) {
        check_exact_sums(INT32_MAX, shift);
        check_exact_sums(INT32_MIN, shift);
    }
    for (uint32_t parameter = 22; parameter <= RICE_WIDE_MAX; parameter++)
        for (uint32_t place = 1; place < SAMPLES; place += 5)
            check_residual_limits(parameter, place, place % 2);
}
