// Decodes a few short clips into host memory on the calling thread, beside any other call.
#pragma once

#include "api/coded_batch.h"

bool batch_is_small(const flacuda_context *context, const struct coded_batch *batch);
// As engine_run: each clip's own failure goes to the batch.
bool small_batch_decode(flacuda_context *context, struct coded_batch *batch,
                        struct failure *failure);
