// The quick CRC-16 is the plain one, at every length and alignment.
#include "format/crc.h"

#include "check.h"
#include "format/frame.h"
#include "testdata/signals.h"

int main(void) {
    enum { BYTES = 1000 };
    uint8_t *bytes = malloc(BYTES);
    CHECK(bytes);
    uint64_t dice = 0;
    for (size_t i = 0; i < BYTES; i++)
        bytes[i] = (uint8_t)dice_bits(&dice);
    for (size_t first = 0; first < 16; first++) {
        uint32_t crc = 0;
        for (size_t end = first; end < BYTES; crc = frame_crc16_add(crc, bytes[end++]))
            CHECK_THAT(crc16(bytes + first, end - first) == crc, "%zu to %zu", first, end);
    }
    CHECK(crc16((const uint8_t *)"123456789", 9) == 0xFEE8);
    free(bytes);
}
