// Damages a finished job's frames, hints and tables in the GPU's memory, and runs its check again.
// Whatever still passes must be sound by libFLAC's judgement.
//
// usage: test_frame_check_sweep [N], to make only every Nth trial under a slow tool
#include "check_rig.h"
#include "format/crc.h"
#include "format/frame_header.h"

static const struct sweep_case {
    enum signal_kind kind;
    struct audio_format format;
    uint32_t samples;
    int32_t level, block_size;
    uint32_t stride; // between the bits of frames that are flipped
    bool on_device;
} cases[] = {
    {SIGNAL_MUSIC, {44100, 2, 16}, 80, 5, 72, 1, false},
    {SIGNAL_TONE, {11025, 1, 24}, 100, 8, 100, 1, true},
    {SIGNAL_WASTED_BITS, {96001, 2, 13}, 40, 5, 40, 1, false},
    {SIGNAL_DC, {8000, 3, 8}, 40, 0, 17, 1, false},
    {SIGNAL_SILENCE, {44100, 2, 16}, 40, 5, 32, 1, true},
    {SIGNAL_NOISE, {48000, 1, 20}, 17, 5, 16, 1, false},
    {SIGNAL_INVERTED_CHANNELS, {48000, 2, 32}, 48, 5, 48, 1, true},
    {SIGNAL_CLIPPED, {44100, 1, 32}, 300, 5, 300, 11, false},
    {SIGNAL_CLICKS, {44100, 1, 16}, 4000, 5, 4000, 29, false},
    {SIGNAL_MUSIC, {48000, 8, 24}, 64, 5, 64, 23, false},
    {SIGNAL_SWEEP, {96000, 2, 24}, 1160, 8, 1160, 61, true},
    {SIGNAL_COLLAGE, {16000, 1, 8}, 6000, 9, FLACUDA_BY_LEVEL, 61, false},
};

static unsigned long trials, thinning = 1;

static bool is_next_trial_due(void) {
    return ++trials % thinning == 0;
}

static void flip(void *bytes, size_t bit) {
    ((uint8_t *)bytes)[bit / 8] ^= 0x80 >> bit % 8;
}

static void mend_crcs(uint8_t *frame, size_t bytes, size_t header_bytes) {
    frame[header_bytes - 1] = frame_crc8(frame, frame + header_bytes - 1);
    uint8_t *crc = frame + bytes - FRAME_CRC_BYTES;
    frame_put_big_endian(crc, crc16(frame, bytes - FRAME_CRC_BYTES), FRAME_CRC_BYTES);
}

// With its CRCs mended a frame may still be right, as when a coefficient multiplies only zeros.
static void sweep_frame(size_t offset, size_t bytes, uint32_t stride) {
    static uint8_t damaged[MEMORY_BYTES];
    const uint8_t *frame = rig.flac + offset;
    struct frame_header header;
    CHECK(frame_read_header(frame, bytes, &header));
    for (size_t bit = 0; bit < 8 * bytes; bit += bit < 8 * header.bytes ? 1 : stride) {
        if (!is_next_trial_due())
            continue;
        flip(memcpy(damaged, frame, bytes), bit);
        poke(rig.pass.output + offset, damaged, bytes);
        CHECK_THAT(!passes_check(), "bit %zu of the frame at %zu", bit, offset);
        mend_crcs(damaged, bytes, header.bytes);
        poke(rig.pass.output + offset, damaged, bytes);
        passes_check();
    }
    // Zeros make the longest codes, and ones and noise the wildest fields.
    for (uint64_t dice = offset, round = 0; round < 30; round++) {
        if (!is_next_trial_due())
            continue;
        memcpy(damaged, frame, bytes);
        for (size_t i = dice_between(&dice, header.bytes, (uint32_t)bytes); i < bytes; i++)
            damaged[i] = round % 3 == 0 ? 0 : round % 3 == 1 ? 0xFF : (uint8_t)dice_bits(&dice);
        mend_crcs(damaged, bytes, header.bytes);
        poke(rig.pass.output + offset, damaged, bytes);
        passes_check();
    }
    poke(rig.pass.output + offset, frame, bytes);
}

static void sweep_frames(uint32_t stride) {
    struct frame_entry frames[MAX_FRAMES];
    memcpy(frames, rig.frames, sizeof frames);
    for (size_t i = 0, offset = 0; offset < rig.flac_bytes; offset += frames[i++].bytes)
        sweep_frame(offset, frames[i].bytes, stride);
}

// `copy` is the host's of what lies at `address`.
static void sweep_field(const void *address, void *copy, size_t bytes, size_t stride) {
    for (size_t bit = trials % stride; bit < 8 * bytes; bit += stride) {
        if (!is_next_trial_due())
            continue;
        flip(copy, bit);
        poke(address, copy, bytes);
        CHECK_THAT(!passes_check(), "bit %zu of a field of %zu bytes", bit, bytes);
        flip(copy, bit);
    }
    poke(address, copy, bytes);
}

static void sweep_hints(uint32_t stride) {
    uint32_t *hints = copy_of(rig.pass.hints, hint_count(&rig.pass) * sizeof *hints);
    for (size_t i = 0; i < hint_count(&rig.pass); i++)
        if (hints[i] != (uint32_t)NO_HINT)
            sweep_field(rig.pass.hints + i, hints + i, sizeof *hints, LESSER(stride, 13));
    free(hints);
}

static void place_frame(size_t entry, const struct block *block, const uint64_t *offset) {
    poke(rig.pass.blocks + entry, block, sizeof *block);
    poke(rig.pass.offsets + entry, offset, sizeof *offset);
}

// A sound frame in another's place is no good either.
static void sweep_blocks(void) {
    const size_t count = rig.pass.block_count;
    struct block *blocks = copy_of(rig.pass.blocks, count * sizeof *blocks);
    uint64_t *offsets = copy_of(rig.pass.offsets, count * sizeof *offsets);
    for (size_t i = 0; i < count; i++) {
        if (!blocks[i].samples)
            continue;
        sweep_field(rig.pass.offsets + i, offsets + i, sizeof *offsets, 1);
        sweep_field(&rig.pass.blocks[i].bytes, &blocks[i].bytes, sizeof blocks->bytes, 1);
        for (size_t other = 0; other < LESSER(count, MAX_FRAMES); other++) {
            place_frame(i, blocks + other, offsets + other);
            CHECK(passes_check() == (other == i));
        }
        place_frame(i, blocks + i, offsets + i);
    }
    free(blocks);
    free(offsets);
}

static void sweep_receipts(void) {
    CHECK(passes_check());
    for (size_t i = 0; i < rig.pass.block_count; i++) {
        struct receipt *receipt = rig.pass.receipts + i;
        for (size_t bit = 0, bits = receipt->frame.samples ? 8 * sizeof *receipt : 0; bit < bits;
             bit++) {
            flip(receipt, bit);
            CHECK_THAT(!is_accepted(), "bit %zu of receipt %zu", bit, i);
            flip(receipt, bit);
        }
    }
}

int main(int count, char **words) {
    thinning = count > 1 ? strtoul(words[1], NULL, 10) : 1;
    CHECK(thinning);
    rig_open();
    for (const struct sweep_case *test = cases; test < cases + COUNT_OF(cases); test++) {
        flacuda_settings settings = settings_at(test->level);
        settings.block_size = test->block_size;
        uint8_t *pcm = signal_pcm(test->kind, test->format, test->samples, 1);
        rig_encode(test->format, &settings, pcm, test->samples, test->on_device);
        free(pcm);
        sweep_frames(test->stride);
        sweep_hints(test->stride);
        sweep_blocks();
        sweep_receipts();
    }
    rig_close();
    printf("%lu trials\n", trials / thinning);
}
