#include "frame_writer.h"

#include "base/bytes.h"
#include "pcm/md5.h"
#include "subframe_writer.h"
#include "testdata/signals.h"

#define DRAW_FROM(dice, table) (table)[dice_between(dice, 0, COUNT_OF(table) - 1)]

enum { MD5_OFFSET = 26, MD5_BITS = 128 };
enum { LEFT_SIDE = 8, SIDE_RIGHT, MID_SIDE };

// What the header's codes stand for. A 0 is no value.
static const uint32_t coded_blocks[] = {0,   192, 576,  1152, 2304, 4608, 0,     0,
                                        256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
static const uint32_t coded_rates[] = {0,     88200, 176400, 192000, 8000,  16000,
                                       22050, 24000, 32000,  44100,  48000, 96000};
static const uint32_t coded_depths[] = {0, 8, 12, 0, 16, 20, 24, 32};

struct writer {
    struct written_stream stream;
    struct bit_sink sink;
    uint64_t dice;
};

static uint32_t crc(const uint8_t *bytes, size_t count, uint32_t width, uint32_t polynomial) {
    uint32_t remainder = 0;
    for (size_t i = 0; i < count; i++) {
        remainder ^= bytes[i] << (width - 8);
        for (int bit = 0; bit < 8; bit++)
            remainder = remainder << 1 ^ (remainder >> (width - 1)) * polynomial;
    }
    return remainder;
}

void mend_frame_crc(uint8_t *frame, size_t bytes) {
    store_be(frame + bytes - 2, crc(frame, bytes - 2, 16, 0x18005), 2);
}

static uint32_t draw_usual_or_any(uint64_t *dice, uint32_t usual, uint32_t least, uint32_t most) {
    return dice_between(dice, 0, 2) ? usual : dice_between(dice, least, most);
}

static void complete_recipe(struct stream_recipe *recipe, uint64_t *dice) {
    static const uint32_t rates[] = {44100, 48000, 96000, 16000, 11000, 11025, 352800};
    static const uint32_t channels[] = {1, 2, 2, 2}, depths[] = {4, 8, 16, 16, 24, 24, 31, 32, 32};
    static const uint32_t blocks[] = {16, 17, 64, 192, 255, 256, 576, 1024, 1152, 4096, 4608};
    static const uint32_t large_blocks[] = {16384, 32768, 65535};
    struct audio_format *format = &recipe->format;
    if (!format->sample_rate)
        format->sample_rate = draw_usual_or_any(dice, DRAW_FROM(dice, rates), 1, (1 << 20) - 1);
    if (!format->channels)
        format->channels = draw_usual_or_any(dice, DRAW_FROM(dice, channels), 1, 8);
    if (!format->bits)
        format->bits = draw_usual_or_any(dice, DRAW_FROM(dice, depths), 4, 32);
    if (!recipe->blocking)
        recipe->blocking =
            draw_usual_or_any(dice, BLOCKING_FIXED, BLOCKING_VARIABLE, BLOCKING_OLD_VARIABLE);
    if (!recipe->block)
        recipe->block = dice_between(dice, 0, 39)
                            ? draw_usual_or_any(dice, DRAW_FROM(dice, blocks), 16, 2000)
                            : DRAW_FROM(dice, large_blocks);
    if (!recipe->frame_count)
        recipe->frame_count =
            dice_between(dice, 1, LESSER(150, 2 + 60000 / (recipe->block * format->channels)));
    if (recipe->blocking == BLOCKING_OLD_VARIABLE)
        recipe->block = GREATER(recipe->block, 17); // STREAMINFO's two sizes must differ
}

static uint32_t draw_length(const struct stream_recipe *recipe, uint64_t *dice, bool is_last) {
    const uint32_t block = recipe->block;
    if (is_last)
        return draw_usual_or_any(dice, dice_between(dice, 0, 1) ? block : dice_between(dice, 1, 4),
                                 1, block);
    if (recipe->blocking == BLOCKING_FIXED)
        return block;
    const uint32_t halved = block >> dice_between(dice, 0, 3);
    return draw_usual_or_any(dice, GREATER(halved, 16), 16, block);
}

static void plan_frames(struct written_stream *stream, uint64_t *dice) {
    const struct stream_recipe *recipe = &stream->recipe;
    stream->frames = calloc(recipe->frame_count, sizeof *stream->frames);
    CHECK(stream->frames);
    for (uint32_t n = 0; n < recipe->frame_count; n++) {
        const uint32_t samples = draw_length(recipe, dice, n + 1 == recipe->frame_count);
        stream->frames[n] = (struct coded_frame){
            .samples = samples, .kept = samples, .pcm_offset = (uint32_t)stream->pcm_bytes};
        stream->samples += samples;
        stream->pcm_bytes += samples * SAMPLE_BYTES(recipe->format);
    }
}

// All but the MD5, which stays zero.
static void put_stream_header(struct bit_sink *sink, const struct written_stream *stream) {
    const struct stream_recipe *recipe = &stream->recipe;
    put_bits(sink, load_be((const uint8_t *)"fLaC", 4), 32);
    put_bits(sink, 0x80000022, 32);
    put_bits(sink, recipe->blocking == BLOCKING_FIXED ? recipe->block : 16, 16);
    put_bits(sink, recipe->block, 16);
    put_zeros(sink, 48); // the frames' sizes are not known
    put_bits(sink, recipe->format.sample_rate, 20);
    put_bits(sink, recipe->format.channels - 1, 3);
    put_bits(sink, recipe->format.bits - 1, 5);
    put_bits(sink, stream->samples, 36);
    put_zeros(sink, MD5_BITS);
}

// Mostly the value's code, if it has one; otherwise 0.
static uint32_t draw_code(uint64_t *dice, const uint32_t *table, uint32_t codes, uint32_t value) {
    for (uint32_t code = 0; code < codes; code++)
        if (table[code] == value)
            return dice_between(dice, 0, 3) ? code : 0;
    return 0;
}

static uint32_t draw_rate_code(uint64_t *dice, uint32_t rate) {
    const uint32_t code = draw_code(dice, coded_rates, COUNT_OF(coded_rates), rate);
    const uint32_t spelt = dice_between(dice, 12, 14);
    const bool can_spell = spelt == 12   ? rate % 1000 == 0 && rate < 256000
                           : spelt == 13 ? rate < 65536
                                         : rate % 10 == 0 && rate < 655360;
    return code ? code : can_spell ? spelt : 0;
}

static void put_number(struct bit_sink *sink, uint64_t number) {
    uint32_t followers = number >= 128;
    while (followers && number >> (6 + 5 * followers))
        followers++;
    put_bits(sink, (followers ? 0xFF80 >> followers : 0) | number >> 6 * followers, 8);
    while (followers--)
        put_bits(sink, 0x80 | (number >> 6 * followers & 63), 8);
}

static void put_frame_header(struct writer *writer, uint32_t n, uint32_t layout) {
    struct bit_sink *sink = &writer->sink;
    uint64_t *dice = &writer->dice;
    const struct stream_recipe *recipe = &writer->stream.recipe;
    const struct coded_frame *frame = &writer->stream.frames[n];
    const uint32_t rate = recipe->format.sample_rate, rate_code = draw_rate_code(dice, rate);
    uint32_t block_code = draw_code(dice, coded_blocks, COUNT_OF(coded_blocks), frame->samples);
    if (!block_code)
        block_code = dice_between(dice, frame->samples <= 256 ? 6 : 7, 7);
    put_bits(sink, 0xFFF8 | (recipe->blocking == BLOCKING_VARIABLE), 16);
    put_bits(sink, block_code << 8 | rate_code << 4 | layout, 12);
    put_bits(sink, 2 * draw_code(dice, coded_depths, COUNT_OF(coded_depths), recipe->format.bits),
             4);
    put_number(sink, recipe->blocking == BLOCKING_FIXED
                         ? n
                         : frame->pcm_offset / SAMPLE_BYTES(recipe->format));
    if (!coded_blocks[block_code])
        put_bits(sink, frame->samples - 1, block_code == 6 ? 8 : 16);
    if (rate_code == 12)
        put_bits(sink, rate / 1000, 8);
    else if (rate_code > 12)
        put_bits(sink, rate_code == 13 ? rate : rate / 10, 16);
    put_bits(sink, crc(sink->bytes + frame->offset, sink->bits / 8 - frame->offset, 8, 0x107), 8);
}

static int64_t draw_within(uint64_t *dice, uint32_t bits) {
    return (int64_t)dice_bits(dice) >> (64 - bits);
}

static void draw_signal(uint64_t *dice, int64_t *samples, uint32_t count, uint32_t bits) {
    enum { STILL, EXTREMES, ALMOST_EXTREMES, NOISE, CLICKS, SMOOTH, WALK };
    const int64_t high = (INT64_C(1) << (bits - 1)) - 1, low = -high - 1;
    const int64_t starts[] = {low, high, 0, 0, draw_within(dice, bits)};
    const uint32_t kind = dice_between(dice, 0, WALK + 2), step_bits = dice_between(dice, 1, bits);
    const uint32_t wasted = dice_between(dice, 0, 4) ? 0 : dice_between(dice, 1, bits - 1);
    int64_t level = DRAW_FROM(dice, starts), speed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const int64_t step = draw_within(dice, step_bits);
        if (kind == EXTREMES || kind == ALMOST_EXTREMES)
            level = step < 0 ? low + (kind == ALMOST_EXTREMES) : high;
        else if (kind == NOISE || kind == CLICKS)
            level = kind == NOISE || !dice_between(dice, 0, 99) ? step : 0;
        else if (kind == SMOOTH)
            level += speed += step / 64 - level / 256 - speed / 64;
        else if (kind >= WALK)
            level += step;
        level = GREATER(low, LESSER(level, high));
        samples[i] = level & -(INT64_C(1) << wasted);
    }
}

static void mix_stereo(int64_t *first, int64_t *second, uint32_t count, uint32_t layout) {
    for (uint32_t i = 0; i < count; i++) {
        const int64_t left = first[i], right = second[i], side = left - right;
        first[i] = layout == LEFT_SIDE ? left : layout == SIDE_RIGHT ? side : (left + right) >> 1;
        second[i] = layout == SIDE_RIGHT ? right : side;
    }
}

static void put_frame(struct writer *writer, uint32_t n) {
    const struct audio_format format = writer->stream.recipe.format;
    struct coded_frame *frame = &writer->stream.frames[n];
    const uint32_t count = frame->samples;
    int64_t *planes = calloc((size_t)count * format.channels, sizeof *planes);
    CHECK(planes);
    for (uint32_t c = 0; c < format.channels; c++)
        draw_signal(&writer->dice, planes + c * count, count, format.bits);
    uint8_t *pcm = writer->stream.pcm + frame->pcm_offset;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t c = 0; c < format.channels; c++)
            pcm = store_le(pcm, planes[c * count + i], VALUE_BYTES(format));

    uint32_t layout = format.channels - 1;
    if (format.channels == 2 && dice_between(&writer->dice, 0, 3)) {
        layout = dice_between(&writer->dice, LEFT_SIDE, MID_SIDE);
        mix_stereo(planes, planes + count, count, layout);
    }
    frame->offset = writer->sink.bits / 8;
    put_frame_header(writer, n, layout);
    for (uint32_t c = 0; c < format.channels; c++) {
        const bool is_side = layout >= LEFT_SIDE && c == (layout == SIDE_RIGHT ? 0 : 1);
        put_subframe(&writer->sink, &writer->dice, planes + c * count, count,
                     format.bits + is_side);
    }
    put_padding(&writer->sink);
    put_zeros(&writer->sink, 16);
    frame->bytes = writer->sink.bits / 8 - frame->offset;
    mend_frame_crc(writer->sink.bytes + frame->offset, frame->bytes);
    free(planes);
}

struct written_stream write_stream(struct stream_recipe recipe) {
    struct writer writer = {.stream.recipe = recipe, .dice = recipe.seed};
    struct written_stream *stream = &writer.stream;
    complete_recipe(&stream->recipe, &writer.dice);
    plan_frames(stream, &writer.dice);
    CHECK(stream->pcm_bytes && (stream->pcm = malloc(stream->pcm_bytes)));
    put_stream_header(&writer.sink, stream);
    for (uint32_t n = 0; n < stream->recipe.frame_count; n++)
        put_frame(&writer, n);
    stream->flac_bytes = writer.sink.bits / 8;
    CHECK((stream->flac = realloc(writer.sink.bytes, stream->flac_bytes)));
    md5_of(stream->pcm, stream->pcm_bytes, stream->flac + MD5_OFFSET);
    return *stream;
}

void free_written_stream(struct written_stream *stream) {
    free(stream->flac);
    free(stream->pcm);
    free(stream->frames);
}

struct decode_job job_for_stream(const struct written_stream *stream, uint32_t *verdicts,
                                 uint8_t *pcm) {
    return (struct decode_job){.format = stream->recipe.format,
                               .frames = stream->frames,
                               .verdicts = verdicts,
                               .frame_count = stream->recipe.frame_count,
                               .flac.bytes = stream->flac,
                               .pcm.bytes = pcm,
                               .flac_bytes = stream->flac_bytes,
                               .pcm_bytes = stream->pcm_bytes};
}
