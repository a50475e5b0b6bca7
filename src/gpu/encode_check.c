#include "gpu/encode_check.h"

bool check_passes(bool passed, const char *fault, struct failure *failure) {
    return passed || fail(failure, FLACUDA_ERROR_DEVICE,
                          "the GPU's work failed its check (%s); the card may be faulty, "
                          "overclocked or too hot, so test it, or use the cpu back end",
                          fault);
}

// Only a stream's last frame may be shorter than the plan's least block.
static bool take_span(const struct plan *plan, struct segment *segment, uint32_t samples,
                      const struct receipt *receipts, size_t output_room,
                      struct receipt_totals *totals) {
    for (uint32_t covered = 0; covered < samples;) {
        const struct receipt *receipt = &receipts[kept_place(plan, covered)];
        const uint32_t left = samples - covered;
        if (receipt->start != covered || receipt->frame.samples > left ||
            receipt->frame.samples < LESSER(plan->min_block, left) ||
            receipt->end != (uint32_t)totals->flac_bytes + receipt->frame.bytes ||
            receipt->frame.bytes > output_room - totals->flac_bytes)
            return false;
        segment_add_frame(segment, receipt->frame);
        covered += receipt->frame.samples;
        totals->flac_bytes += receipt->frame.bytes;
        totals->pcm_checksum += receipt->pcm_checksum;
        totals->flac_checksum += receipt->flac_checksum;
    }
    return true;
}

bool take_receipts(struct encode_job *job, const struct receipt *receipts, size_t output_room,
                   struct receipt_totals *totals, struct failure *failure) {
    const struct plan *plan = &job->plan;
    bool ok = true;
    *totals = (struct receipt_totals){0};
    for (uint32_t i = 0; ok && i < job->segment_count; i++) {
        struct segment *segment = job_begin_segment(job, i);
        for (size_t start = 0; ok && start < segment->samples; start += plan->span) {
            const uint32_t samples = (uint32_t)LESSER(plan->span, segment->samples - start);
            ok = take_span(plan, segment, samples, receipts, output_room, totals);
            receipts += SPAN_BLOCKS(plan);
        }
    }
    return check_passes(ok, "a frame does not decode to its samples", failure);
}
