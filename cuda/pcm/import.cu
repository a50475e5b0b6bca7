// Turns segments of callers' clips into canonical PCM, and checks that copy once it has been used.
#include "clip_value.cuh"
#include "warp.cuh"

// Calls `visit(copy, width, value, fits)` for each of this thread's values.
template <class Visit> PORTABLE void visit_imports(const import_arguments &arguments, Visit visit) {
    uint32_t index = 0, first_group = 0;
    while (blockIdx.x >= arguments.segments[index].end_group)
        first_group = arguments.segments[index++].end_group;
    const imported_segment segment = arguments.segments[index];
    const clip_layout layout = arguments.layout;

    const uint32_t width = VALUE_BYTES(layout.format);
    const uint32_t first = (blockIdx.x - first_group) * IMPORTED_PER_GROUP;
    const uint32_t end = LESSER(first + IMPORTED_PER_GROUP, (uint32_t)segment.source.samples);
    for (uint32_t i = first + threadIdx.x; i < end; i += IMPORT_THREADS) {
        uint8_t *copy = segment.pcm + i * SAMPLE_BYTES(layout.format);
        for (uint32_t channel = 0; channel < layout.format.channels; channel++) {
            int32_t value;
            const bool fits = read_clip_value(layout, segment.source, i, channel, &value);
            visit(copy + channel * width, width, value, fits);
        }
    }
}

// Flags a value that does not fit. The job is still encoded, and the encoder trusts the depth.
KERNEL __launch_bounds__(IMPORT_THREADS) import_clips(const import_arguments arguments) {
    visit_imports(arguments, [&](uint8_t *copy, uint32_t width, int32_t value, bool fits) {
        if (!fits)
            *arguments.flag = true;
        store_value(copy, fits ? value : 0, width);
    });
}

// Flags a value of the copy, which the frames were checked against, that is not the clip's.
KERNEL __launch_bounds__(IMPORT_THREADS) check_import(const import_arguments arguments) {
    visit_imports(arguments, [&](uint8_t *copy, uint32_t width, int32_t value, bool fits) {
        if (!fits || load_value(copy, width) != value)
            *arguments.flag = true;
    });
}
