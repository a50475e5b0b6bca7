// Audio that spells frames is still audio, and hostile streams cost work in proportion to their
// size.
#include "format/stream_header.h"
#include "frame_writer.h"
#include "opened.h"

// The streams here are mono and 16 bits deep.
enum { BLOCK = 4096, BLOCK_BYTES = 2 * BLOCK, FRAMES = 100, CONSTANT_FRAME_BYTES = 11 };
static const struct streaminfo FACTS = {{44100, 1, 16}, BLOCK, BLOCK, .samples = FRAMES * BLOCK};

static uint8_t *put_header(uint8_t *at, unsigned number, unsigned subframe_code) {
    const uint8_t header[] = {0xFF, 0xF8, 0xC9, 0x08, (uint8_t)(number & 0x7F)};
    memcpy(at, header, sizeof header);
    at[sizeof header] = (uint8_t)frame_crc8(header, header + sizeof header);
    at[sizeof header + 1] = (uint8_t)(subframe_code << 1);
    return at + sizeof header + 2;
}

static uint8_t *put_constant_frame(uint8_t *at, unsigned number) {
    memset(put_header(at, number, CODE_CONSTANT), 0x11, 2);
    mend_frame_crc(at, CONSTANT_FRAME_BYTES);
    return at + CONSTANT_FRAME_BYTES;
}

// Each of these writes what the samples of a true frame spell next.
typedef uint8_t *speller(uint8_t *at, unsigned frame, unsigned turn);

static uint8_t *spell_next_frame(uint8_t *at, unsigned frame, unsigned turn) {
    (void)turn;
    return put_constant_frame(at, frame + 1);
}

static uint8_t *spell_chain(uint8_t *at, unsigned frame, unsigned turn) {
    return put_constant_frame(at, frame + 1 + turn);
}

static uint8_t *spell_long_frame(uint8_t *at, unsigned frame, unsigned turn) {
    (void)turn;
    return put_header(at, frame + 1, CODE_VERBATIM);
}

// The chain starts so late in a true frame that a short window before it holds no true header.
static uint8_t *spell_late_chain(uint8_t *at, unsigned frame, unsigned turn) {
    enum { QUIET_BYTES = BLOCK_BYTES - 20 * CONSTANT_FRAME_BYTES };
    if (turn)
        return put_constant_frame(at, frame + turn);
    memset(at, 0, QUIET_BYTES);
    return at + QUIET_BYTES;
}

static uint8_t flac[STREAM_HEADER_MIN_BYTES + FRAMES * (BLOCK_BYTES + 32)];
static uint8_t pcm[FRAMES * BLOCK_BYTES];

// Returns the stream's bytes.
static size_t write_spelling_stream(speller *spell, struct streaminfo info) {
    stream_header_store(&(struct stream_header){.info = info}, flac);
    uint8_t *frame = flac + STREAM_HEADER_MIN_BYTES;
    for (unsigned number = 0; number < FRAMES; number++) {
        uint8_t *values = put_header(frame, number, CODE_VERBATIM), *at = values;
        for (unsigned turn = 0; at < values + BLOCK_BYTES; turn++)
            at = spell(at, number, turn);
        for (size_t i = 0; i < BLOCK_BYTES; i++)
            pcm[number * BLOCK_BYTES + i] = values[i ^ 1];
        const size_t bytes = (size_t)(values - frame) + BLOCK_BYTES + FRAME_CRC_BYTES;
        mend_frame_crc(frame, bytes);
        frame += bytes;
    }
    return (size_t)(frame - flac);
}

static void test_spelling(speller *spell, uint32_t largest_frame) {
    struct streaminfo info = FACTS;
    info.largest_frame = largest_frame;
    const size_t bytes = write_spelling_stream(spell, info);
    const struct opened opened = open_bytes(flac, bytes, false, (struct input_options){0});
    check_read(opened.input, 0, info.samples, pcm);
    struct frame_reader *frames;
    struct failure failure;
    CHECK(input_share_frames(opened.input, 0, &frames, &failure));
    // The false frames at the end may have put the reader off seeking.
    frames->chain.end = bytes;
    for (uint64_t position = 777; position < info.samples - BLOCK; position += 5 * BLOCK + 123)
        check_read(opened.input, position, BLOCK, pcm);
    close_opened(opened);
}

// With every true frame damaged, 117,000 false headers invite a decoder to parse a gigabyte.
static void test_search_has_a_budget(void) {
    const size_t bytes = write_spelling_stream(spell_long_frame, FACTS);
    for (size_t end = bytes; end > BLOCK_BYTES; end -= (bytes - STREAM_HEADER_MIN_BYTES) / FRAMES)
        flac[end - 1] ^= 1;
    const struct opened opened =
        open_bytes(flac, bytes, false, (struct input_options){.on_damage = DAMAGE_IS_SALVAGED});
    memset(pcm, 0, sizeof pcm);
    struct frame_reader *frames;
    struct failure failure;
    CHECK(input_share_frames(opened.input, 0, &frames, &failure));
    check_read(opened.input, 0, FACTS.samples, pcm);
    CHECK(frames->probe.wasted > bytes && frames->probe.wasted < 64 << 20);
    CHECK(input_facts(opened.input)->flac.health.state == FLACUDA_HEALTH_DAMAGED);
    close_opened(opened);
}

// A tiny file does not become hours of silence because its header says so.
static void test_silence_has_a_limit(void) {
    struct streaminfo info = FACTS;
    info.samples = FLAC_MAX_SAMPLES;
    stream_header_store(&(struct stream_header){.info = info}, flac);
    const size_t bytes = (size_t)(put_constant_frame(flac + STREAM_HEADER_MIN_BYTES, 0) - flac);
    const struct opened opened =
        open_bytes(flac, bytes, false, (struct input_options){.on_damage = DAMAGE_IS_SALVAGED});
    struct failure failure;
    CHECK(!input_read(opened.input, 0, FACTS.samples, pcm, &(size_t){0}, &failure));
    CHECK(strstr(failure.message, "cut short"));
    close_opened(opened);
}

// Zeros from inside a Rice code to the end of the file are not gathered in memory.
static void test_zeros_are_not_held(void) {
    memset(flac, 0, sizeof flac);
    stream_header_store(&(struct stream_header){.info = FACTS}, flac);
    put_header(flac + STREAM_HEADER_MIN_BYTES, 0, CODE_FIXED);
    const struct opened opened =
        open_bytes(flac, sizeof flac, false, (struct input_options){.is_test = true});
    struct frame_reader *frames = input_frame_reader(opened.input);
    struct failure failure;
    CHECK_DONE(frame_reader_read(frames, 0, BLOCK, pcm, &(size_t){0}, &failure), failure);
    CHECK(frames->obstacle == CUT_FRAME && frames->chain.source->window_capacity < sizeof flac / 4);
    close_opened(opened);
}

int main(void) {
    speller *const spellers[] = {spell_next_frame, spell_chain, spell_late_chain, spell_long_frame};
    for (size_t i = 0; i < COUNT_OF(spellers); i++) {
        test_spelling(spellers[i], 0);
        test_spelling(spellers[i], BLOCK_BYTES + 9);
        test_spelling(spellers[i], 100); // STREAMINFO understates it
    }
    test_search_has_a_budget();
    test_silence_has_a_limit();
    test_zeros_are_not_held();
    return 0;
}
