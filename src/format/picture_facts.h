// The facts that a PICTURE block states about its image.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct image_facts {
    const char *mime_type;
    uint32_t width, height;
    uint32_t depth;  // bits a pixel
    uint32_t colors; // the size of the palette, or 0 if there is none
};

// False unless the data begins as a PNG, JPEG or GIF does.
bool image_inspect(const uint8_t *data, size_t bytes, struct image_facts *facts);
