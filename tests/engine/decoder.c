// The streaming decoder, over a source that can seek and over a live one.
#include <unistd.h>

#include "decoded.h"

enum { LENGTH = 150000, MOST = 9000, BLOCK = 4096 };

struct tape {
    struct output flac;
    size_t offset, bytes_read, fails_at;
    uint64_t dice;
};

static int read_tape(void *user, void *bytes, size_t capacity, size_t *count) {
    struct tape *tape = user;
    const size_t piece = dice_between(&tape->dice, 1, 3000);
    *count = LESSER(LESSER(capacity, piece), tape->flac.bytes - tape->offset);
    memcpy(bytes, tape->flac.data + tape->offset, *count);
    tape->offset += *count;
    tape->bytes_read += *count;
    return tape->fails_at && tape->bytes_read >= tape->fails_at ? 7 : 0;
}

static int seek_tape(void *user, uint64_t offset) {
    struct tape *tape = user;
    CHECK(offset <= tape->flac.bytes);
    tape->offset = offset;
    return 0;
}

static struct tape tape;
static flacuda_format format;
static uint8_t pcm[LENGTH * 3 * sizeof(double)], expected[sizeof pcm];
static uint64_t dice = 1;

static flacuda_status try_open(bool can_seek, flacuda_decoder **decoder) {
    const flacuda_source source = {sizeof source, &tape, read_tape, can_seek ? seek_tape : NULL,
                                   tape.flac.bytes};
    return flacuda_decoder_open(&format, NULL, &source, decoder);
}

static flacuda_decoder *open_tape(struct output flac, bool can_seek) {
    flacuda_decoder *decoder;
    tape = (struct tape){.flac = flac};
    CHECK_OK(try_open(can_seek, &decoder));
    return decoder;
}

// Returns the position after the read.
static uint64_t check_read(flacuda_decoder *decoder, const struct audio *audio, uint64_t position,
                           size_t samples) {
    const size_t plane_bytes = samples * type_bytes(format.sample_type);
    const size_t bytes = plane_bytes * audio->format.channels;
    const size_t wanted = LESSER(samples, audio->samples - LESSER(position, audio->samples));
    void *const planes[] = {pcm, pcm + plane_bytes, pcm + 2 * plane_bytes};
    size_t count;
    memset(pcm, 1, bytes);
    memset(expected, 1, bytes);
    expect_samples(audio, &format, false, position, wanted, samples, expected);
    CHECK_OK(format.planar && samples % 2
                 ? flacuda_decoder_read_planes(decoder, planes, samples, &count)
                 : flacuda_decoder_read(decoder, pcm, samples, &count));
    CHECK(count == wanted && memcmp(pcm, expected, bytes) == 0);
    return position + count;
}

static void test_reads_and_seeks(const struct recording *recording, bool can_seek) {
    flacuda_decoder *decoder = open_tape(recording->flac, can_seek);
    uint64_t position = 0;
    for (int step = 0; step < 40; step++) {
        if (step % 4 == 3) {
            position = can_seek ? dice_between(&dice, 0, LENGTH + MOST)
                                : position + dice_between(&dice, 0, MOST);
            CHECK_OK(flacuda_decoder_seek(decoder, position));
        }
        position = check_read(decoder, &recording->audio, position, dice_between(&dice, 0, MOST));
    }
    CHECK_STATUS(flacuda_decoder_seek(decoder, 0), can_seek ? FLACUDA_OK : FLACUDA_ERROR_ARGUMENT);
    check_read(decoder, &recording->audio, can_seek ? 0 : position, LENGTH);
    check_read(decoder, &recording->audio, LENGTH, 1);
    flacuda_decoder_close(decoder);
}

static void test_a_live_source_is_read_little_ahead(const struct recording *recording) {
    flacuda_decoder *decoder = open_tape(recording->flac, false);
    flacuda_info info = {.size = sizeof info};
    CHECK_OK(flacuda_decoder_get_info(decoder, &info, NULL));
    CHECK(info.samples == LENGTH && info.channels == 2 && tape.bytes_read < 1024);
    for (uint64_t position = 0; position < LENGTH;) {
        position = check_read(decoder, &recording->audio, position, 1000);
        CHECK(tape.bytes_read <= (position + 3 * BLOCK) * recording->flac.bytes / LENGTH);
    }
    flacuda_decoder_close(decoder);
}

static void test_the_last_read_checks_the_md5(const struct recording *recording, bool can_seek) {
    size_t count;
    spoil_md5(recording->flac);
    flacuda_decoder *decoder = open_tape(recording->flac, can_seek);
    check_read(decoder, &recording->audio, 0, 100000);
    CHECK_OK(flacuda_decoder_seek(decoder, can_seek ? 1234 : 100000));
    CHECK_FAILS(flacuda_decoder_read(decoder, pcm, LENGTH - (can_seek ? 1234 : 100000), &count),
                FLACUDA_ERROR_INPUT, "does not match its MD5");
    flacuda_decoder_close(decoder);
    spoil_md5(recording->flac);
}

static void test_damage(struct recording recording, bool can_seek) {
    size_t count, again;
    uint8_t *byte = &recording.flac.data[recording.flac.bytes / 3];
    *byte ^= 1;
    flacuda_decoder *decoder = open_tape(recording.flac, can_seek);
    CHECK_FAILS(flacuda_decoder_read(decoder, pcm, LENGTH, &count), FLACUDA_ERROR_INPUT, "damaged");
    char place[40];
    snprintf(place, sizeof place, "at sample %zu:", count);
    CHECK_FAILS(flacuda_decoder_read(decoder, pcm, 1, &again), FLACUDA_ERROR_INPUT, place);
    CHECK_OK(flacuda_decoder_seek(decoder, count + BLOCK));
    check_read(decoder, &recording.audio, count + BLOCK, MOST);
    if (can_seek) {
        CHECK_OK(flacuda_decoder_seek(decoder, count + 1));
        CHECK_FAILS(flacuda_decoder_read(decoder, pcm, 1, &again), FLACUDA_ERROR_INPUT, place);
    }
    flacuda_decoder_close(decoder);
    *byte ^= 1;

    recording.flac.bytes -= 100;
    decoder = open_tape(recording.flac, can_seek);
    CHECK_FAILS(flacuda_decoder_read(decoder, pcm, LENGTH, &count), FLACUDA_ERROR_INPUT,
                "cut short");
    CHECK(count == LENGTH - LENGTH % BLOCK);
    flacuda_decoder_close(decoder);
}

static void test_a_callback_that_fails(const struct recording *recording, bool can_seek) {
    for (size_t bytes = 1; bytes < recording->flac.bytes; bytes += bytes / 2 + 1) {
        flacuda_decoder *decoder;
        size_t count;
        tape = (struct tape){.flac = recording->flac, .fails_at = bytes};
        flacuda_status status = try_open(can_seek, &decoder);
        if (status == FLACUDA_OK)
            status = flacuda_decoder_read(decoder, pcm, LENGTH, &count);
        CHECK_FAILS(status, FLACUDA_ERROR_CALLBACK, "read callback returned 7");
        flacuda_decoder_close(decoder);
    }
}

static void append_link(struct output *chain, struct output flac, uint64_t start, uint64_t end) {
    char input[] = "/tmp/flacuda-XXXXXX", output[] = "/tmp/flacuda-XXXXXX";
    FILE *file = fdopen(mkstemp(input), "wb");
    CHECK(file && fwrite(flac.data, flac.bytes, 1, file) && !fclose(file) &&
          !close(mkstemp(output)));
    const flacuda_file_options options = {.size = sizeof options,
                                          .flags = FLACUDA_OGG | FLACUDA_OVERWRITE,
                                          .skip = {start, .origin = FLACUDA_ORIGIN_START},
                                          .until = {end, .origin = FLACUDA_ORIGIN_START}};
    const flacuda_file pair = {sizeof pair, input, output};
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, 1);
    CHECK_OK(flacuda_encode_files(context, NULL, &options, &pair, 1));
    flacuda_context_destroy(context);
    CHECK((file = fopen(output, "rb")));
    output_put(chain, chain->bytes, pcm, fread(pcm, 1, sizeof pcm, file));
    CHECK(!fclose(file) && !remove(input) && !remove(output));
}

static void test_ogg(struct recording recording, uint64_t links) {
    const struct output flac = recording.flac;
    recording.flac = (struct output){0};
    for (uint64_t i = 0; i < links; i++)
        append_link(&recording.flac, flac, LENGTH * i / links, LENGTH * (i + 1) / links);
    flacuda_info info = {.size = sizeof info};
    CHECK_OK(flacuda_get_info(recording.flac.data, recording.flac.bytes, &info, NULL));
    CHECK(info.samples == LENGTH);
    for (int can_seek = 0; can_seek < 2; can_seek++) {
        test_reads_and_seeks(&recording, can_seek);
        test_a_callback_that_fails(&recording, can_seek);
    }
    flacuda_decoder *decoder = open_tape(recording.flac, false);
    check_read(decoder, &recording.audio, 0, 1000);
    CHECK(tape.bytes_read <= 5 * BLOCK * recording.flac.bytes / LENGTH);
    flacuda_decoder_close(decoder);
    free(recording.flac.data);
}

int main(void) {
    const struct recording fixed = record(SIGNAL_NOISE, CD, LENGTH, 5);
    const struct recording variable =
        record(SIGNAL_COLLAGE, (struct audio_format){48000, 3, 12}, LENGTH, 9);
    for (int kind = 0; kind < 8; kind++) {
        const flacuda_sample_type type = kind & 2 ? FLACUDA_SAMPLE_FLOAT64 : FLACUDA_SAMPLE_INT16;
        format = (flacuda_format){sizeof format, .sample_type = type, .planar = kind % 3 == 1};
        claim_samples(variable.flac, kind & 4 ? 0 : LENGTH);
        test_reads_and_seeks(&fixed, kind & 1);
        test_reads_and_seeks(&variable, kind & 1);
    }
    format.planar = 0;
    test_a_live_source_is_read_little_ahead(&fixed);
    for (int can_seek = 0; can_seek < 2; can_seek++) {
        test_the_last_read_checks_the_md5(&fixed, can_seek);
        test_damage(fixed, can_seek);
        test_a_callback_that_fails(&fixed, can_seek);
    }
    test_ogg(fixed, 1);
    test_ogg(fixed, 3);
    flacuda_decoder *decoder;
    format.sample_rate = 8000;
    tape = (struct tape){.flac = fixed.flac};
    CHECK_FAILS(try_open(true, &decoder), FLACUDA_ERROR_FORMAT, "44100 Hz, not 8000");
    CHECK(!decoder);
    recording_free(fixed);
    recording_free(variable);
    return 0;
}
