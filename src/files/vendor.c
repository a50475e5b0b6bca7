#include "files/vendor.h"

#include <stdio.h>
#include <string.h>

#include "base/portable.h"

// Names each setting that can change the bytes and is not at its default.
void write_vendor(char vendor[VENDOR_BYTES], const flacuda_settings *settings) {
    const struct {
        const char *name;
        long long value, usual;
    } fields[] = {
        {"lax", settings->lax != 0, 0},
        {"md5", settings->md5 != 0, 1},
        {"block", settings->block_size, FLACUDA_BY_LEVEL},
        {"order", settings->max_lpc_order, FLACUDA_BY_LEVEL},
        {"precision", settings->precision, FLACUDA_BY_LEVEL},
        {"min-partition", settings->min_partition_order, FLACUDA_BY_LEVEL},
        {"max-partition", settings->max_partition_order, FLACUDA_BY_LEVEL},
        {"stereo", settings->stereo, FLACUDA_STEREO_BY_LEVEL},
        {"lpc", settings->lpc, FLACUDA_LPC_BY_LEVEL},
        {"delay", settings->max_delay, 0},
        {"min-bitrate", settings->limit_min_bitrate != 0, 0},
    };
    snprintf(vendor, VENDOR_BYTES, "flacuda %s level=%d", FLACUDA_VERSION, settings->level);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const size_t used = strlen(vendor);
        if (fields[i].value != fields[i].usual)
            snprintf(vendor + used, VENDOR_BYTES - used, " %s=%lld", fields[i].name,
                     fields[i].value);
    }
}
