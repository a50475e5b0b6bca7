// What a caller asks of decoding: a format for the output, and settings.
#pragma once

#include "container/input_options.h"
#include "pcm/device_clip.h"

struct request {
    struct audio_format format; // that a stream must have; a field of 0 takes any
    struct clip_layout layout;  // of the output; of its format, only the channels count
    struct input_options input;
};

// The first is all that measuring needs. `request` starts as all zero.
bool request_import_settings(struct request *request, const flacuda_decode_settings *settings,
                             struct failure *failure);
bool request_import(struct request *request, const flacuda_format *format,
                    const flacuda_decode_settings *settings, struct failure *failure);

// Sets the layout for a stream of this format, or refuses that.
bool request_admit(const struct request *request, struct audio_format format,
                   struct clip_layout *layout, struct failure *failure);
