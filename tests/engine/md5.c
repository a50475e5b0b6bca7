// One stream against known digests, and the SIMD lanes against one stream, for each instruction
// set that this processor runs.
#include "pcm/md5.h"
#include "support.h"

enum { DATA_BYTES = 1 << 14, ROUNDS = 300, UPDATES = 4 };

static void check_digest(const struct md5 *md5, const char *expected) {
    uint8_t digest[MD5_BYTES];
    md5_digest(md5, digest);
    char text[2 * MD5_BYTES + 1];
    for (size_t i = 0; i < MD5_BYTES; i++)
        snprintf(text + 2 * i, 3, "%02x", digest[i]);
    CHECK_THAT(strcmp(text, expected) == 0, "%s is not %s", text, expected);
}

// The digests of 0, 1, 2... up to 199 bytes, which meet every case of the padding, hashed in turn.
static void test_every_short_length(void) {
    uint8_t data[200], digest[MD5_BYTES];
    struct md5 all = md5_start();
    for (size_t bytes = 0; bytes < sizeof data; bytes++) {
        data[bytes] = (uint8_t)bytes;
        md5_of(data, bytes, digest);
        md5_update(&all, digest, sizeof digest);
    }
    check_digest(&all, "eefa41f088d589fcf4e0f2c1cfdb7a3f");
}

static void test_a_length_past_32_bits(void) {
    static const uint8_t zeros[(1 << 16) + 1];
    struct md5 md5 = md5_start();
    for (int i = 0; i < 1 << 13; i++)
        md5_update(&md5, zeros, sizeof zeros);
    check_digest(&md5, "6e2a3c5aaff04b117aa2c922f3862f3b");
}

static void compare_once(enum isa isa, const uint8_t *data, uint64_t *dice) {
    const unsigned count = dice_between(dice, 1, md5_lane_count(isa));
    struct md5 together[MD5_MAX_LANES], alone[MD5_MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        together[i] = alone[i] = md5_start();
    for (int update = 0; update < UPDATES; update++) {
        struct md5_input inputs[MD5_MAX_LANES];
        for (unsigned i = 0; i < count; i++) {
            const uint32_t bytes = dice_between(dice, 0, DATA_BYTES >> dice_between(dice, 0, 9));
            inputs[i] = (struct md5_input){&together[i], data + DATA_BYTES - bytes, bytes};
            md5_update(&alone[i], inputs[i].data, bytes);
        }
        md5_update_many(isa, inputs, count);
    }
    for (unsigned i = 0; i < count; i++) {
        uint8_t from_lane[MD5_BYTES], expected[MD5_BYTES];
        md5_digest(&together[i], from_lane);
        md5_digest(&alone[i], expected);
        CHECK_THAT(memcmp(from_lane, expected, MD5_BYTES) == 0,
                   "instruction set %d, stream %u of %u", isa, i, count);
    }
}

int main(void) {
    test_every_short_length();
    test_a_length_past_32_bits();
    uint64_t dice = 1;
    static uint8_t data[DATA_BYTES];
    for (size_t i = 0; i < sizeof data; i++)
        data[i] = (uint8_t)dice_bits(&dice);
    for (enum isa isa = ISA_PLAIN; isa <= best_isa(); isa++)
        for (int round = 0; round < ROUNDS; round++)
            compare_once(isa, data, &dice);
    return 0;
}
