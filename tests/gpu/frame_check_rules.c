// Frames whose numbers, hints and CRCs all agree with their samples, as a faulty encoder's might.
// The check must pass those that keep FLAC's rules, and no other.
#include "check_rig.h"
#include "format/crc.h"

enum { SAMPLES = 68, ODD_SAMPLE = 50 };

// A mono frame of 32 bits, with an LPC subframe whose coefficients are all 1.
static const struct recipe {
    const char *name;
    bool is_legal;
    int32_t odd_value; // the other samples are small and even
    uint32_t wasted, order, precision, shift, method, partition_order, parameter;
    bool counts_samples;
} recipes[] = {
    // clang-format off
    //                              odd value  wasted order precision shift method parts Rice
    {"plain",                 true,  0,             0,  1,  2,  0,  0,  0,  4, false},
    {"every limit",           true,  0,             1, 16, 15, 15,  0,  2, 14, false},
    {"a long code",           true,  150,           0,  1,  2, 15,  0,  0,  0, false},
    {"the least residual",    true,  INT32_MIN + 1, 0,  1,  2, 15,  1,  0, 30, false},
    {"a lesser residual",     false, INT32_MIN,     0,  1,  2, 15,  1,  0, 30, false},
    {"a wasted one",          false, 1,             1,  1,  2,  0,  0,  0,  4, false},
    {"an empty partition",    false, 0,             0, 17,  2, 15,  0,  2,  4, false},
    {"uneven partitions",     false, 0,             0,  1,  2,  0,  0,  3,  4, false},
    {"a precision of 16",     false, 0,             0,  1, 16,  0,  0,  0,  4, false},
    {"a negative shift",      false, 0,             0,  1,  2, 16,  0,  0,  4, false},
    {"a reserved method",     false, 0,             0,  1,  2,  0,  2,  0,  4, false},
    {"a narrow escape",       false, 0,             0,  1,  2,  0,  0,  0, 15, false},
    {"a wide escape",         false, 0,             0,  1,  2,  0,  1,  0, 31, false},
    {"a variable block size", false, 0,             0,  1,  2,  0,  0,  0,  4, true},
    // clang-format on
};

struct forgery {
    uint8_t bytes[1000];
    uint32_t bits;
    uint32_t hints[DIVIDE_UP(SAMPLES, HINTED_STRIP)];
};

static void put(struct forgery *frame, uint32_t value, uint32_t width) {
    for (; width--; frame->bits++)
        frame->bytes[frame->bits / 8] |= (value >> width & 1) << (7 - frame->bits % 8);
}

static void put_code(struct forgery *frame, const struct recipe *recipe, const int32_t *sample) {
    int64_t sum = 0;
    for (const int32_t *earlier = sample - recipe->order; earlier < sample; earlier++)
        sum += *earlier >> recipe->wasted;
    const int64_t residual = (*sample >> recipe->wasted) - (sum >> recipe->shift);
    const uint32_t folded = (uint32_t)(residual < 0 ? -2 * residual - 1 : 2 * residual);
    frame->bits += folded >> recipe->parameter;
    put(frame, 1, 1);
    put(frame, folded, recipe->parameter);
}

static void put_subframe(struct forgery *frame, const struct recipe *recipe,
                         const int32_t *samples) {
    put(frame, (CODE_LPC + recipe->order) << 1 | recipe->wasted, SUBFRAME_HEADER_BITS);
    put(frame, 1, recipe->wasted);
    for (uint32_t t = 0; t < recipe->order; t++)
        put(frame, (uint32_t)samples[t] >> recipe->wasted, 32 - recipe->wasted);
    put(frame, recipe->precision - 1, LPC_PRECISION_BITS);
    put(frame, recipe->shift, LPC_SHIFT_BITS);
    for (uint32_t i = 0; i < recipe->order; i++)
        put(frame, 1, recipe->precision);
    put(frame, recipe->method << 4 | recipe->partition_order, RESIDUAL_HEADER_BITS);
    const uint32_t field_bits = RICE_NARROW_FIELD + recipe->method % 2;
    put(frame, recipe->parameter, field_bits);
    for (uint32_t t = 0; t < SAMPLES; t++) {
        if (t % HINTED_STRIP == 0)
            frame->hints[t / HINTED_STRIP] = frame->bits << HINT_PARAMETER_BITS | recipe->parameter;
        if (t && t % (SAMPLES >> recipe->partition_order) == 0)
            put(frame, recipe->parameter, field_bits);
        if (t >= recipe->order)
            put_code(frame, recipe, samples + t);
    }
}

static bool passes(const struct recipe *recipe) {
    const struct audio_format format = {44100, 1, 32};
    int32_t samples[SAMPLES];
    for (int32_t t = 0; t < SAMPLES; t++)
        samples[t] = t == ODD_SAMPLE ? recipe->odd_value : t * t % 7 * 2;
    flacuda_settings settings = settings_at(5);
    settings.block_size = SAMPLES;
    rig_encode(format, &settings, (const uint8_t *)samples, SAMPLES, false);

    struct forgery frame = {0};
    frame.bits = 8 * frame_write_header(frame.bytes, format, recipe->counts_samples ? 0 : SAMPLES,
                                        rig.segment.position, SAMPLES, STEREO_LEFT_RIGHT);
    put_subframe(&frame, recipe, samples);
    frame.bits = ROUND_UP(frame.bits, 8);
    put(&frame, crc16(frame.bytes, frame.bits / 8), 8 * FRAME_CRC_BYTES);
    const uint32_t bytes = frame.bits / 8;
    CHECK_THAT(bytes <= rig.pass.output_room, "%s: too long a frame", recipe->name);
    poke(rig.pass.output, frame.bytes, bytes);
    poke(&rig.pass.blocks->bytes, &bytes, sizeof bytes);
    poke(rig.pass.hints, frame.hints, sizeof frame.hints);
    return passes_check();
}

int main(void) {
    rig_open();
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        CHECK_THAT(passes(&recipes[i]) == recipes[i].is_legal, "%s", recipes[i].name);
    rig_close();
}
