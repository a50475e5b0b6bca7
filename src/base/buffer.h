// Memory that says where it is: a GPU's can be passed around on the host, but not read there.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct buffer {
    uint8_t *bytes;
    bool on_device;
};
