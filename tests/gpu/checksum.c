// The host's checksum against its definition, at every alignment.
#include "pcm/checksum.h"

#include "check.h"
#include "testdata/signals.h"

static uint64_t by_definition(const uint8_t *bytes, size_t count, size_t place) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++, place++)
        sum += bytes[i] * (UINT64_C(1) << 8 * (place % 4)) * (2 * (place / 4) + 1);
    return sum;
}

int main(void) {
    static uint8_t bytes[1 << 20];
    uint64_t dice = 1;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)dice_bits(&dice);
    for (size_t count = 0; count < 300; count++)
        for (size_t place = 0; place < 8; place++) {
            const uint8_t *last = bytes + sizeof bytes - count;
            CHECK(checksum(last, count, place) == by_definition(last, count, place));
        }
    const size_t far = UINT32_MAX - 2;
    CHECK(checksum(bytes, sizeof bytes, far) == by_definition(bytes, sizeof bytes, far));
}
