// Seek points are sorted, unique and on real frames, and STREAMINFO gives those frames' extremes.
#include "base/bytes.h"
#include "decode.h"
#include "format/stream_header.h"
#include "support.h"

#define RULE(kind, value)                                                                          \
    { sizeof(flacuda_seek_rule), value, FLACUDA_SEEK_##kind, 0 }

static flacuda_context *context;
static struct audio audio;

static flacuda_metadata with_rules(const flacuda_seek_rule *rules, size_t count) {
    return (flacuda_metadata){
        .size = sizeof(flacuda_metadata), .seek_rules = rules, .seek_rule_count = count};
}

static struct seek_point point_at(struct found_block table, size_t index) {
    const uint8_t *bytes = table.body + index * SEEK_POINT_BYTES;
    return (struct seek_point){load_be(bytes, 8), load_be(bytes + 8, 8),
                               (uint32_t)load_be(bytes + 16, 2)};
}

// Cut at a point's offset, the stream must be whole frames that end at the point's sample.
static void check_on_a_frame(struct output flac, const uint8_t *frames, struct seek_point point) {
    struct output cut = {0};
    output_put(&cut, 0, flac.data, (size_t)(frames - flac.data) + point.offset);
    enum { LENGTH_AND_MD5 = 22 };
    memset(cut.data + LENGTH_AND_MD5, 0, STREAM_HEADER_MIN_BYTES - LENGTH_AND_MD5);
    const struct decoded decoded = decode_flac(cut.data, cut.bytes);
    CHECK(decoded.samples == point.sample);
    free(decoded.values);
    free(cut.data);
}

static void test_rules_combine(int level) {
    const flacuda_seek_rule rules[] = {RULE(AT_SAMPLE, 70001),   RULE(PLACEHOLDERS, 2),
                                       RULE(EVERY_SECONDS, 0.5), RULE(EVENLY, 4),
                                       RULE(AT_SAMPLE, 1),       RULE(AT_SAMPLE, 1e9)};
    const uint64_t targets[] = {0, 22050, 25000, 44100, 50000, 66150, 70001, 75000, 88200};
    const flacuda_metadata metadata = with_rules(rules, COUNT_OF(rules));
    const flacuda_settings settings = settings_at(level);
    const struct output flac = encode(context, &audio, &settings, &metadata);
    check_decodes_to(flac, &audio);

    const struct found_block table = find_block(flac, BLOCK_SEEKTABLE);
    const size_t count = table.bytes / SEEK_POINT_BYTES;
    size_t index = 0;
    for (size_t next = 0; next < COUNT_OF(targets); index++) {
        CHECK(index < count);
        const struct seek_point point = point_at(table, index);
        const uint64_t end = point.sample + point.frame_samples;
        CHECK(point.sample <= targets[next] && targets[next] < end);
        while (next < COUNT_OF(targets) && targets[next] < end)
            next++;
        check_on_a_frame(flac, table.frames, point);
    }
    CHECK(level < 9 ? count == index + 2 : count >= index + 2);
    for (; index < count; index++)
        CHECK(point_at(table, index).sample == UINT64_MAX);
    free(flac.data);
}

static void test_a_point_on_every_frame(void) {
    const flacuda_seek_rule rule = RULE(EVERY_SECONDS, 1e-9);
    const flacuda_metadata metadata = with_rules(&rule, 1);
    const struct output flac = encode(context, &audio, NULL, &metadata);
    const struct found_block table = find_block(flac, BLOCK_SEEKTABLE);
    uint64_t end = audio.samples, smallest = UINT64_MAX, largest = 0;
    uint64_t end_offset = flac.bytes - (size_t)(table.frames - flac.data);
    for (size_t i = table.bytes / SEEK_POINT_BYTES; i-- > 0;) {
        const struct seek_point point = point_at(table, i);
        CHECK(point.sample + point.frame_samples == end);
        smallest = LESSER(smallest, end_offset - point.offset);
        largest = GREATER(largest, end_offset - point.offset);
        end = point.sample;
        end_offset = point.offset;
    }
    const uint8_t *info = find_block(flac, BLOCK_STREAMINFO).body;
    CHECK(end == 0 && load_be(info + 4, 3) == smallest && load_be(info + 7, 3) == largest);
    free(flac.data);
}

static void test_impossible_rules(void) {
    const flacuda_seek_rule rules[] = {RULE(PLACEHOLDERS, 1e6), RULE(EVERY_SECONDS, 0),
                                       RULE(EVENLY, -1)};
    struct output output = output_for(&audio, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const flacuda_metadata metadata = with_rules(&rules[i], 1);
        CHECK_FAILS(encode_into(context, &audio, NULL, &metadata, &output), FLACUDA_ERROR_ARGUMENT,
                    "seek");
    }
    free(output.data);
}

int main(void) {
    context = make_context(FLACUDA_BACKEND_CPU, 3);
    audio = make_audio(SIGNAL_COLLAGE, CD, 100000, 1);
    test_rules_combine(5);
    test_rules_combine(11);
    test_a_point_on_every_frame();
    test_impossible_rules();
    free(audio.values);
    flacuda_context_destroy(context);
    return 0;
}
