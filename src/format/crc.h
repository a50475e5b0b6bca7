// A frame's CRC-16, many bytes at a time.
#pragma once

#include <stddef.h>
#include <stdint.h>

uint32_t crc16(const uint8_t *bytes, size_t count);
