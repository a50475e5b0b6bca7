// A WAV, AIFF or CAF file of any dialect, as far as its chunks have been walked.
#pragma once

#include "container/apple_layout.h"
#include "container/uncompressed.h"

struct container {
    struct chunk_file file;
    struct description description;
    struct uncompressed audio;
    struct chunk format_chunk, audio_chunk; // as the file has them; unmet while `role` is 0
    uint64_t long_audio_size;               // from RF64's ds64 chunk
    uint32_t audio_block_bytes;             // AIFF may pad its audio to a multiple of this
    size_t chunk_count;
    bool repeats_chunk; // that of the format, or of the audio

    // The chunk that names the speakers may come before the format, so it is read later.
    uint8_t layout[APPLE_LAYOUT_MAX_BYTES];
    size_t layout_bytes; // 0 until then

    bool keeps_foreign;
    uint64_t foreign_end; // the kept chunks and the audio make up the file as far as this
};
