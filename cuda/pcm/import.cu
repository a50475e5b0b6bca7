// Gathers pieces of callers' clips into a job's canonical PCM.
#include "clip_value.cuh"
#include "warp.cuh"

PORTABLE void store_canonical_value(uint8_t *to, int32_t value, uint32_t width) {
    if (width == 2) {
        *(int16_t *)to = (int16_t)value;
    } else if (width == 4) {
        *(int32_t *)to = value;
    } else {
        for (uint32_t i = 0; i < width; i++)
            to[i] = (uint8_t)(value >> 8 * i);
    }
}

KERNEL __launch_bounds__(IMPORT_THREADS) import_clips(const import_arguments arguments) {
    uint32_t index = 0, first_block = 0;
    while (blockIdx.x >= arguments.pieces[index].end_block)
        first_block = arguments.pieces[index++].end_block;
    const import_piece piece = arguments.pieces[index];
    const clip_layout layout = arguments.layout;
    device_clip *const entry = &arguments.clips[piece.clip];
    const clip_source clip = entry->source;

    const uint32_t width = VALUE_BYTES(layout.format);
    const uint32_t first = (blockIdx.x - first_block) * IMPORT_BLOCK_SAMPLES;
    const uint32_t end = LESSER(first + IMPORT_BLOCK_SAMPLES, piece.samples);
    for (uint32_t i = first + threadIdx.x; i < end; i += IMPORT_THREADS) {
        uint8_t *to = arguments.pcm + piece.pcm_offset + i * SAMPLE_BYTES(layout.format);
        for (uint32_t channel = 0; channel < layout.format.channels; channel++) {
            int32_t value;
            if (!read_clip_value(layout, clip, piece.position + i, channel, &value)) {
                atomicMin(&entry->first_misfit, (unsigned long long)(piece.position + i));
                value = 0; // the clip is still encoded, and the encoder trusts the depth
            }
            store_canonical_value(to + channel * width, value, width);
        }
    }
}
