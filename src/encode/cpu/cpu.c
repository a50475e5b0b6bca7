// Walks a job's segments, block by block.
#include "encode/cpu/cpu.h"

#include <fenv.h>
#include <stdlib.h>

#include "encode/cpu/workspace.h"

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

size_t cpu_encoder_bytes(const struct plan *plan) {
    return workspace_bytes_for(plan);
}

// Appends the frame of the block whose signals the workspace holds from `first_signal` on.
static void add_frame(struct workspace *workspace, struct segment *segment, uint32_t start,
                      size_t first_signal) {
    const struct subframe *subframes = workspace->subframes + first_signal;
    const uint32_t bytes = workspace->routines->write_frame(
        &workspace->plan, segment->position + start, subframes,
        workspace->signals + first_signal * workspace->pitch, workspace->pitch,
        workspace->residuals + first_signal, segment->flac + segment->flac_bytes);
    segment_add_frame(segment, (struct frame_entry){subframes->samples, bytes});
}

static void encode_fixed_blocks(struct workspace *workspace, struct segment *segment) {
    const struct plan *plan = &workspace->plan;
    for (uint32_t start = 0; start < segment->samples;) {
        struct block blocks[MAX_LANES];
        uint32_t count = 0;
        for (; count < MAX_LANES / plan->signals && start < segment->samples;
             start = block_end(blocks[count++]))
            blocks[count] = block_between(start, LESSER(start + plan->max_block, segment->samples));
        search_blocks(workspace, plan, segment->pcm.bytes, blocks, count);
        for (size_t i = 0; i < count; i++)
            add_frame(workspace, segment, blocks[i].start, i * plan->signals);
    }
}

static void encode_variable_blocks(struct workspace *workspace, struct segment *segment) {
    const struct plan *plan = &workspace->plan;
    for (uint32_t span = 0; span < segment->samples; span += plan->span) {
        const uint8_t *pcm = segment->pcm.bytes + span * SAMPLE_BYTES(plan->format);
        const uint32_t samples = LESSER(plan->span, segment->samples - span);
        hold_contests(workspace, pcm, segment->position + span, samples);
        for (uint32_t start = 0; start < samples;) {
            const size_t place = kept_place(plan, start);
            recall_block(workspace, pcm, workspace->kept[place],
                         workspace->kept_subframes + place * plan->signals);
            add_frame(workspace, segment, span + start, 0);
            start = block_end(workspace->kept[place]);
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
        if (fixed_block_size(&job->plan))
            encode_fixed_blocks(&encoder->workspace, job_begin_segment(job, i));
        else
            encode_variable_blocks(&encoder->workspace, job_begin_segment(job, i));
    fesetenv(&callers);
    return true;
}
