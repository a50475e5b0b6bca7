// Puts runs of canonical PCM into callers' arrays: the inverse of import.cu.
#include "clip_value.cuh"
#include "warp.cuh"

PORTABLE void export_mean(const clip_layout &layout, const uint8_t *sample, uint8_t *to) {
    const uint32_t channels = layout.format.channels, width = VALUE_BYTES(layout.format);
    int64_t sum = 0;
    for (uint32_t channel = 0; channel < channels; channel++)
        sum += load_value(sample + channel * width, width);
    store_mean(to, sum, channels, layout.format.bits, layout.is_float, layout.value_bytes);
}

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
        if (layout.is_mixed && layout.format.channels > 1) {
            export_mean(layout, from, segment.array + (size_t)i * layout.value_bytes);
            continue;
        }
        for (uint32_t channel = 0; channel < layout.format.channels; channel++)
            write_clip_value(layout, segment.array,
                             clip_value_index(layout, segment.plane_stride, i, channel),
                             load_value(from + channel * width, width));
    }
}
