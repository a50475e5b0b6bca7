// Decodes a segment's frames with libFLAC, and compares them with its PCM. One to a thread.
#pragma once

#include "format/streaminfo.h"
#include "pcm/segment.h"

struct verifier;

// Returns NULL if out of memory.
struct verifier *verifier_create(void);
void verifier_destroy(struct verifier *verifier);

// The segment is in host memory, and `info` has its format and block sizes. A mismatch names the
// first sample that it affects.
bool verify_segment(struct verifier *verifier, const struct streaminfo *info,
                    const struct segment *segment, struct failure *failure);
