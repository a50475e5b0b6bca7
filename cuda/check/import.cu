// Checks that the canonical copy of callers' clips, which the frames were checked against, still
// has the clips' values. It is launched like import_clips, and sets `has_misfit` if any differs.
#include "pcm/clip_value.cuh"
#include "warp.cuh"

KERNEL __launch_bounds__(IMPORT_THREADS) check_import(const import_arguments arguments) {
    uint32_t index = 0, first_group = 0;
    while (blockIdx.x >= arguments.segments[index].end_group)
        first_group = arguments.segments[index++].end_group;
    const imported_segment segment = arguments.segments[index];
    const clip_layout layout = arguments.layout;

    const uint32_t width = VALUE_BYTES(layout.format);
    const uint32_t first = (blockIdx.x - first_group) * IMPORTED_PER_GROUP;
    const uint32_t end = LESSER(first + IMPORTED_PER_GROUP, (uint32_t)segment.source.samples);
    for (uint32_t i = first + threadIdx.x; i < end; i += IMPORT_THREADS) {
        const uint8_t *copy = segment.pcm + i * SAMPLE_BYTES(layout.format);
        for (uint32_t channel = 0; channel < layout.format.channels; channel++) {
            int32_t value;
            if (!read_clip_value(layout, segment.source, i, channel, &value) ||
                value != load_value(copy + channel * width, width))
                *arguments.has_misfit = true;
        }
    }
}
