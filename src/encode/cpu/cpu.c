// Walks a job's segments, block by block.
#include "encode/cpu/cpu.h"

#include <fenv.h>
#include <stdlib.h>

#include "encode/cpu/workspace.h"
#include "encode/model/split.h"

struct cpu_encoder {
    struct workspace workspace;
};

struct cpu_encoder *cpu_encoder_create(enum isa isa) {
    struct cpu_encoder *encoder = calloc(1, sizeof *encoder);
    if (encoder)
        encoder->workspace.routines = cpu_routines(isa);
    return encoder;
}

void cpu_encoder_destroy(struct cpu_encoder *encoder) {
    if (encoder)
        workspace_release(&encoder->workspace);
    free(encoder);
}

// The length of the segment's block at `start`. Call it for each block in turn.
static uint32_t next_block(struct workspace *workspace, const uint8_t *pcm, uint32_t start,
                           uint32_t samples) {
    const struct plan *plan = &workspace->plan;
    uint32_t length = plan->max_block;
    if (plan->min_block < plan->max_block) {
        if (start % plan->span == 0)
            split_span(workspace, pcm + start * SAMPLE_BYTES(plan->format),
                       LESSER(plan->span, samples - start));
        length = plan->min_block *
                 path_first_length(workspace->paths[start % plan->span / plan->min_block]);
    }
    return LESSER(length, samples - start);
}

static void encode_segment(struct workspace *workspace, struct segment *segment) {
    const struct plan *plan = &workspace->plan;
    const uint8_t *pcm = segment->pcm.bytes;
    for (uint32_t start = 0; start < segment->samples;) {
        uint32_t lengths[MAX_LANES], count = 0;
        for (uint32_t end = start; count < MAX_LANES / plan->signals && end < segment->samples;
             end += lengths[count++])
            lengths[count] = next_block(workspace, pcm, end, segment->samples);
        search_blocks(workspace, pcm + start * SAMPLE_BYTES(plan->format), lengths, count);

        for (size_t block = 0; block < count; start += lengths[block++]) {
            const size_t first = block * plan->signals;
            const uint32_t bytes = workspace->routines->write_frame(
                plan, segment->position + start, workspace->subframes + first,
                workspace->signals + first * workspace->pitch, workspace->pitch,
                workspace->residuals + first, segment->flac + segment->flac_bytes);
            segment_add_frame(segment, (struct frame_entry){lengths[block], bytes});
        }
    }
}

bool cpu_encode(struct cpu_encoder *encoder, struct encode_job *job, struct failure *failure) {
    if (!workspace_prepare(&encoder->workspace, &job->plan))
        return fail_out_of_memory(failure);
    // The caller's rounding mode, flush-to-zero or traps must not reach the model.
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    for (uint32_t i = 0; i < job->segment_count; i++)
        encode_segment(&encoder->workspace, job_begin_segment(job, i));
    fesetenv(&callers);
    return true;
}
