// Puts runs of canonical PCM into callers' arrays: the inverse of import.cu.
#include "clip_value.cuh"
#include "warp.cuh"

KERNEL __launch_bounds__(EXPORT_THREADS) export_clips(const export_arguments arguments) {
    uint32_t index = 0, first_group = 0;
    while (blockIdx.x >= arguments.segments[index].end_group)
        first_group = arguments.segments[index++].end_group;
    const exported_segment segment = arguments.segments[index];
    const clip_layout layout = arguments.layout;

    const uint32_t width = VALUE_BYTES(layout.format);
    const uint32_t first = (blockIdx.x - first_group) * EXPORTED_PER_GROUP;
    const uint32_t end = LESSER(first + EXPORTED_PER_GROUP, segment.samples);
    for (uint32_t i = first + threadIdx.x; i < end; i += EXPORT_THREADS) {
        const uint8_t *from = segment.pcm + i * SAMPLE_BYTES(layout.format);
        for (uint32_t channel = 0; channel < layout.format.channels; channel++)
            write_clip_value(layout, segment.array,
                             clip_value_index(layout, segment.plane_stride, i, channel),
                             load_value(from + channel * width, width));
    }
}
