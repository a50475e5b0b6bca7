#include "container/sample_count.h"

#include <inttypes.h>

#include "base/portable.h"

static uint64_t aiff_stated_bytes(const struct container *container) {
    return container->description.stated_samples * container->audio.extent.sample_bytes;
}

void sample_count_leave_padding(struct container *container, struct input *input) {
    const struct extent *extent = &container->audio.extent;
    const uint64_t stated = aiff_stated_bytes(container), held = extent->end - extent->start;
    if ((!extent->was_claimed && extent->state != EXTENT_CLAIMED) || stated > held ||
        input->options.ignore_chunk_sizes)
        return;
    if (held - stated < LESSER(GREATER(container->audio_block_bytes, 2), MAX_SLACK_BYTES))
        container->audio.max_samples = container->description.stated_samples;
    else
        report_add_warning(&input->report,
                           "the header counts %" PRIu64 " bytes of audio in one place and %" PRIu64
                           " in another; all that is there is encoded",
                           stated, held);
}

bool sample_count_check(struct input *input, uint64_t held, uint64_t stated,
                        struct failure *failure) {
    if (held >= stated || input->options.ignore_chunk_sizes)
        return true;
    if (!input->options.trust_chunk_sizes)
        return fail(failure, FLACUDA_ERROR_INPUT,
                    "the file is cut short, or its header is wrong: it has %" PRIu64
                    " of its %" PRIu64 " samples; --trust-chunk-sizes encodes what there is",
                    held, stated);
    input->report.facts.audio_left_behind = true;
    report_add_warning(&input->report, "the file has %" PRIu64 " of its %" PRIu64 " samples", held,
                       stated);
    return true;
}

bool sample_count_check_aiff(const struct container *container, struct input *input,
                             struct failure *failure) {
    const struct extent *extent = &container->audio.extent;
    const uint64_t stated = container->description.stated_samples;
    return !dialect_is_aiff(container->file.dialect) || size_is_placeholder(stated) ||
           size_is_placeholder(aiff_stated_bytes(container)) ||
           sample_count_check(input, (extent->end - extent->start) / extent->sample_bytes, stated,
                              failure);
}
