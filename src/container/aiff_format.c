#include "container/aiff_format.h"

#include <math.h>

#include "base/ascii.h"
#include "base/bytes.h"
#include "base/portable.h"
#include "container/refusals.h"
#include "container/set_facts.h"

enum { PLAIN_BYTES = AIFF_FORMAT_BYTES, CODEC_BYTES = 4 };

// The sample rate is an 80-bit float: a sign, an exponent with this bias, and a 64-bit integer.
enum { EXPONENT_BIAS = 16383 + 63 };

static bool apply_codec(struct value_layout *layout, const uint8_t *name, struct failure *failure) {
    static const struct {
        const char *name;
        struct value_layout layout; // with no width, the stated width and depth stand
    } codecs[] = {
        {"NONE", {.big_endian = true}},
        {"twos", {.big_endian = true}},
        {"sowt", {.big_endian = false}},
        {"raw ", {.coding = PCM_UNSIGNED, .big_endian = true}},
        {"in24", {.width = 3, .bits = 24, .big_endian = true}},
        {"in32", {.width = 4, .bits = 32, .big_endian = true}},
        {"42ni", {.width = 3, .bits = 24}},
        {"23ni", {.width = 4, .bits = 32}},
        {"ulaw", {.coding = PCM_MU_LAW, .width = 1, .bits = 16}},
        {"alaw", {.coding = PCM_A_LAW, .width = 1, .bits = 16}},
    };
    char codec[5];
    printable_name(codec, name);
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (!ascii_equal_any_case(codec, codecs[i].name))
            continue;
        if (codecs[i].layout.width)
            *layout = codecs[i].layout;
        layout->coding = codecs[i].layout.coding;
        layout->big_endian = codecs[i].layout.big_endian;
        return true;
    }
    return refuse_apple_codec(codec, failure);
}

// A negative rate reads as huge, and is refused as that.
static double load_rate(const uint8_t *bytes) {
    return ldexp((double)load_be(bytes + 2, 8), (int)load_be(bytes, 2) - EXPONENT_BIAS);
}

bool aiff_format_read(struct input *input, bool is_aifc, struct view body,
                      struct stored_format *stored, uint64_t *samples, struct failure *failure) {
    if (body.count < PLAIN_BYTES)
        return refuse_short_format(failure);
    const uint32_t bits = (uint32_t)load_be(body.bytes + 6, 2);
    stored->channels = (uint32_t)load_be(body.bytes, 2);
    *samples = load_be(body.bytes + 2, 4);
    stored->sample_rate = facts_round_rate(input, load_rate(body.bytes + 8));
    stored->layout =
        (struct value_layout){.width = DIVIDE_UP(bits, 8), .bits = bits, .big_endian = true};
    return !is_aifc || body.count < PLAIN_BYTES + CODEC_BYTES ||
           apply_codec(&stored->layout, body.bytes + PLAIN_BYTES, failure);
}

uint8_t *aiff_format_store(uint8_t *out, struct audio_format format, uint64_t samples) {
    const int leading_zeros = __builtin_clzll(format.sample_rate);
    out = store_be(out, format.channels, 2);
    out = store_be(out, samples, 4);
    out = store_be(out, format.bits, 2);
    out = store_be(out, EXPONENT_BIAS - leading_zeros, 2);
    return store_be(out, (uint64_t)format.sample_rate << leading_zeros, 8);
}

bool aiff_format_matches(struct input *input, bool is_aifc, const struct chunk *chunk) {
    struct source *source = &input->source;
    uint8_t body[PLAIN_BYTES];
    aiff_format_store(body, input->facts.format, input->facts.samples);
    if (!source_matches(source, chunk->body, body, PLAIN_BYTES))
        return false;
    if (!is_aifc)
        return chunk->size == PLAIN_BYTES;
    return source_matches(source, chunk->body + PLAIN_BYTES, "NONE", CODEC_BYTES) ||
           source_matches(source, chunk->body + PLAIN_BYTES, "sowt", CODEC_BYTES);
}
