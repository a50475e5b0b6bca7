// The SIMD lanes against OpenSSL, for each instruction set that this processor runs.
#include "pcm/md5.h"
#include "support.h"

enum { DATA_BYTES = 1 << 14, ROUNDS = 300, UPDATES = 4 };

static void compare_once(enum isa isa, const uint8_t *data, uint64_t *dice) {
    const unsigned count = dice_between(dice, 1, md5_lane_count(isa));
    MD5_CTX ours[MD5_MAX_LANES], theirs[MD5_MAX_LANES];
    for (unsigned i = 0; i < count; i++) {
        MD5_Init(&ours[i]);
        // Some streams are about to carry into the upper word of their length.
        ours[i].Nl = dice_between(dice, 0, 1) * (UINT32_MAX - 8 * MD5_CBLOCK + 1);
        theirs[i] = ours[i];
    }
    for (int update = 0; update < UPDATES; update++) {
        struct md5_input inputs[MD5_MAX_LANES];
        for (unsigned i = 0; i < count; i++) {
            const uint32_t bytes = dice_between(dice, 0, DATA_BYTES >> dice_between(dice, 0, 9));
            inputs[i] = (struct md5_input){&ours[i], data + DATA_BYTES - bytes, bytes};
            MD5_Update(&theirs[i], inputs[i].data, bytes);
        }
        md5_update_many(isa, inputs, count);
    }
    for (unsigned i = 0; i < count; i++) {
        uint8_t our_sum[MD5_DIGEST_LENGTH], their_sum[MD5_DIGEST_LENGTH];
        MD5_Final(our_sum, &ours[i]);
        MD5_Final(their_sum, &theirs[i]);
        CHECK_THAT(memcmp(our_sum, their_sum, sizeof our_sum) == 0,
                   "instruction set %d, stream %u of %u", isa, i, count);
    }
}

int main(void) {
    uint64_t dice = 1;
    static uint8_t data[DATA_BYTES];
    for (size_t i = 0; i < sizeof data; i++)
        data[i] = (uint8_t)dice_bits(&dice);
    for (enum isa isa = ISA_PLAIN; isa <= best_isa(); isa++)
        for (int round = 0; round < ROUNDS; round++)
            compare_once(isa, data, &dice);
    return 0;
}
