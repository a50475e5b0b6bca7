// The state of a conversion from FLAC to uncompressed audio.
#pragma once

#include "container/pcm_writer.h"
#include "files/conversion.h"

// The mask's tag and restored foreign metadata are taken out of the input's blocks. What is left
// there is what the writer has no place for.
struct decoding {
    struct pcm_writer pcm;
    struct original original;

    // Where the input is at stake, a CRC-32 of the audio, to hold the stored output against.
    struct tap checksum_tap;
    uint32_t checksum;

    // Where the conversion resumes, the output that exists.
    struct file earlier;
    struct file_status earlier_status;
};
