// Decodes a job's frames with libFLAC, and compares them with its PCM. One to a thread.
#pragma once

#include "encode/model/job.h"

struct verifier;

// Returns NULL if out of memory.
struct verifier *verifier_create(void);
void verifier_destroy(struct verifier *verifier);

// The job is encoded, and in host memory. A mismatch names the first sample that it affects.
bool verify_segment(struct verifier *verifier, const struct job *job, const struct segment *segment,
                    struct failure *failure);
