// A frame whose number has been passed is a fault, unless the header vouches for the audio.
#include "format/stream_header.h"
#include "frame_writer.h"
#include "opened.h"

enum { BLOCK = 256, FRAMES = 40, SAMPLES = BLOCK * FRAMES, NUMBER_OFFSET = 4 };
enum { HAS_COUNT = 1, HAS_MD5 = 2, IS_PIPED = 4, CASES = 8 };

static struct written_stream stream;
static uint8_t flac[1 << 20], pcm[2 * (SAMPLES + BLOCK)];

static uint8_t *put_stream_header(unsigned kind) {
    struct streaminfo info = streaminfo_load(stream.flac + MARKER_BYTES + BLOCK_HEADER_BYTES);
    info.min_block = FLAC_MIN_BLOCK; // so that the second frame's number must tell the style
    info.samples = kind & HAS_COUNT ? stream.samples : 0;
    if (!(kind & HAS_MD5))
        memset(info.md5, 0, sizeof info.md5);
    stream_header_store(&(struct stream_header){.info = info}, flac);
    return flac + STREAM_HEADER_MIN_BYTES;
}

static uint8_t *put_frame(uint8_t *at, unsigned index, unsigned number) {
    const struct coded_frame *frame = &stream.frames[index];
    struct frame_header header;
    memcpy(at, stream.flac + frame->offset, frame->bytes);
    CHECK(frame_read_header(at, frame->bytes, &header));
    at[NUMBER_OFFSET] = (uint8_t)number;
    at[header.bytes - 1] = (uint8_t)frame_crc8(at, at + header.bytes - 1);
    mend_frame_crc(at, frame->bytes);
    return at + frame->bytes;
}

static struct opened open_up_to(const uint8_t *end, unsigned kind, struct input_options options) {
    return open_bytes(flac, (size_t)(end - flac), kind & IS_PIPED, options);
}

static bool read_to_end(struct input *input, struct failure *failure) {
    const size_t samples = LESSER(input_facts(input)->samples, SAMPLES + BLOCK);
    return input_read(input, 0, samples, pcm, &(size_t){0}, failure) &&
           input_finish(input, failure);
}

static void test_repeat(unsigned kind, unsigned repeated) {
    uint8_t *end = put_stream_header(kind);
    for (unsigned i = 0; i <= FRAMES; i++)
        end = put_frame(end, i - (i > repeated), i - (i > repeated));
    struct failure failure;
    struct opened opened = open_up_to(end, kind, (struct input_options){0});
    CHECK(!read_to_end(opened.input, &failure) && strstr(failure.message, "frames repeat"));
    close_opened(opened);

    opened = open_up_to(end, kind, (struct input_options){.on_damage = DAMAGE_IS_SALVAGED});
    CHECK_DONE(read_to_end(opened.input, &failure), failure);
    const struct flac_health *health = &input_facts(opened.input)->flac.health;
    CHECK(health->state == FLACUDA_HEALTH_DAMAGED && health->damage_count == 1);
    CHECK(health->damage->start == (repeated + 1) * BLOCK &&
          health->damage->end == health->damage->start);
    // Only a file's count shows, in time, that the frame is one too many.
    if (kind & HAS_COUNT && !(kind & IS_PIPED))
        CHECK(memcmp(pcm, stream.pcm, stream.pcm_bytes) == 0);
    close_opened(opened);

    opened = open_up_to(end, kind, (struct input_options){.trust_frames = true});
    CHECK_DONE(read_to_end(opened.input, &failure), failure);
    close_opened(opened);
}

static void test_wrong_numbers(unsigned kind, size_t samples) {
    uint8_t *end = put_stream_header(kind);
    for (unsigned i = 0; i < FRAMES; i++)
        end = put_frame(end, i, i % 25);
    const struct opened opened = open_up_to(end, kind, (struct input_options){0});
    check_read(opened.input, 0, samples, stream.pcm);
    const bool is_vouched_for =
        kind & (HAS_COUNT | HAS_MD5) && (samples == stream.samples || !(kind & IS_PIPED));
    CHECK(input_finish(opened.input, &(struct failure){0}) == is_vouched_for);
    close_opened(opened);
}

int main(void) {
    stream = write_stream(
        (struct stream_recipe){.seed = 1, .format = {44100, 1, 16}, BLOCKING_FIXED, BLOCK, FRAMES});
    CHECK(2 * stream.flac_bytes < sizeof flac);
    for (unsigned kind = 0; kind < CASES; kind++) {
        test_repeat(kind, 0);
        test_repeat(kind, FRAMES / 2);
        test_wrong_numbers(kind, stream.samples);
        test_wrong_numbers(kind, 30 * BLOCK);
    }
    free_written_stream(&stream);
    return 0;
}
