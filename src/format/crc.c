#include "format/crc.h"

#include "format/frame.h"
#include "os/lock.h"

enum { SLICE = 16 };

// tables[n][byte] is the CRC of that byte followed by n zero bytes.
static uint16_t tables[SLICE][256];
static struct once tables_once = ONCE_INITIALIZER;

static void fill_tables(void) {
    for (uint32_t byte = 0; byte < 256; byte++)
        for (uint32_t zeros = 0, crc = 0; zeros < SLICE; zeros++) {
            crc = frame_crc16_add(crc, zeros ? 0 : byte);
            tables[zeros][byte] = (uint16_t)crc;
        }
}

uint32_t crc16(const uint8_t *bytes, size_t count) {
    run_once(&tables_once, fill_tables);
    uint32_t crc = 0;
    for (; count >= SLICE; count -= SLICE, bytes += SLICE) {
        uint32_t rest = 0;
        for (int i = 2; i < SLICE; i++)
            rest ^= tables[SLICE - 1 - i][bytes[i]];
        crc = rest ^ tables[SLICE - 1][bytes[0] ^ crc >> 8] ^
              tables[SLICE - 2][bytes[1] ^ (crc & 0xFF)];
    }
    while (count--)
        crc = frame_crc16_add(crc, *bytes++);
    return crc;
}
