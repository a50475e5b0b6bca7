// How a container stores its samples.
#pragma once

#include "pcm/values.h"

struct stored_format {
    uint32_t sample_rate, channels;
    struct value_layout layout;
    bool may_be_low_justified; // the header does not say which of a value's bytes are unused
};
