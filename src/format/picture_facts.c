#include "format/picture_facts.h"

#include <string.h>

#include "base/bytes.h"

enum { PALETTE_ENTRY_BITS = 24 };

static uint32_t png_palette_size(const uint8_t *data, size_t bytes) {
    // A chunk is a length, a name, a body and a CRC.
    for (uint64_t at = 8; at + 8 <= bytes; at += 12 + load_be(data + at, 4))
        if (memcmp(data + at + 4, "PLTE", 4) == 0)
            return (uint32_t)(load_be(data + at, 4) / 3);
    return 0;
}

static bool inspect_png(const uint8_t *data, size_t bytes, struct image_facts *facts) {
    enum { HAS_PALETTE = 1, HAS_COLOR = 2, HAS_ALPHA = 4 };
    if (bytes < 26 || memcmp(data, "\x89PNG\r\n\x1A\n\0\0\0\rIHDR", 16) != 0)
        return false;
    const uint32_t kind = data[25];
    const uint32_t components = (kind & HAS_COLOR ? 3 : 1) + (kind & HAS_ALPHA ? 1 : 0);
    *facts = (struct image_facts){
        .mime_type = "image/png",
        .width = (uint32_t)load_be(data + 16, 4),
        .height = (uint32_t)load_be(data + 20, 4),
        .depth = kind & HAS_PALETTE ? PALETTE_ENTRY_BITS : data[24] * components,
        .colors = kind & HAS_PALETTE ? png_palette_size(data, bytes) : 0,
    };
    return true;
}

static bool is_jpeg_frame_marker(uint8_t marker) {
    // Three codes in the range of the frame headers mean something else.
    return (marker & 0xF0) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
}

static bool inspect_jpeg(const uint8_t *data, size_t bytes, struct image_facts *facts) {
    if (bytes < 2 || load_be(data, 2) != 0xFFD8)
        return false;
    for (size_t at = 2; at + 10 <= bytes;) {
        const uint8_t *marker = data + at;
        if (marker[0] != 0xFF || marker[1] == 0xFF) {
            at++; // fill bytes before a marker
        } else if (is_jpeg_frame_marker(marker[1])) {
            *facts = (struct image_facts){
                .mime_type = "image/jpeg",
                .width = (uint32_t)load_be(marker + 7, 2),
                .height = (uint32_t)load_be(marker + 5, 2),
                .depth = (uint32_t)marker[4] * marker[9],
            };
            return true;
        } else {
            at += 2 + load_be(marker + 2, 2);
        }
    }
    return false;
}

static bool inspect_gif(const uint8_t *data, size_t bytes, struct image_facts *facts) {
    if (bytes < 11 || (memcmp(data, "GIF87a", 6) != 0 && memcmp(data, "GIF89a", 6) != 0))
        return false;
    *facts = (struct image_facts){
        .mime_type = "image/gif",
        .width = (uint32_t)load_le(data + 6, 2),
        .height = (uint32_t)load_le(data + 8, 2),
        .depth = PALETTE_ENTRY_BITS,
        .colors = 2U << (data[10] & 7),
    };
    return true;
}

bool image_inspect(const uint8_t *data, size_t bytes, struct image_facts *facts) {
    return inspect_png(data, bytes, facts) || inspect_jpeg(data, bytes, facts) ||
           inspect_gif(data, bytes, facts);
}
