#include "decode/workspace.h"

#include <stdlib.h>

void workspace_swap(struct decode_workspace *workspace, struct frame_reader *reader) {
    if (!reader)
        return;
    const struct decode_workspace ours = *workspace;
    workspace->decoder = reader->probe.decoder;
    workspace->batch = reader->batch;
    reader->probe.decoder = ours.decoder;
    reader->batch = ours.batch;
}

bool workspace_reserve_pcm(struct decode_workspace *workspace, size_t bytes,
                           struct failure *failure) {
    if (bytes <= workspace->pcm_capacity)
        return true;
    free(workspace->pcm);
    workspace->pcm = malloc(bytes);
    workspace->pcm_capacity = workspace->pcm ? bytes : 0;
    return workspace->pcm || fail_out_of_memory(failure);
}

size_t workspace_bytes(const struct decode_workspace *workspace) {
    return workspace->pcm_capacity + frame_batch_capacity(&workspace->batch);
}

void workspace_free(struct decode_workspace *workspace) {
    cpu_decoder_destroy(workspace->decoder);
    frame_batch_free(&workspace->batch);
    free(workspace->pcm);
    *workspace = (struct decode_workspace){0};
}
