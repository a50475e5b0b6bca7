// The independent witness: libFLAC decodes frames, and they are compared with the PCM that they
// should hold. A verifier belongs to one thread at a time, and is of no use after a failure.
#pragma once

#include "base/view.h"
#include "decode/job.h"
#include "format/streaminfo.h"
#include "pcm/segment.h"

struct verifier;

// Returns NULL if out of memory.
struct verifier *verifier_create(void);
void verifier_destroy(struct verifier *verifier);
// Roughly what one takes for frames of `block` samples.
size_t verifier_bytes(struct audio_format format, uint32_t block);

// The segment is in host memory, and `info` has its format and block sizes. A mismatch names the
// first sample that it affects.
bool verify_segment(struct verifier *verifier, const struct streaminfo *info,
                    const struct segment *segment, struct failure *failure);

// The same for one frame of an input, at `position`, whose kept samples we have decoded to `pcm`.
bool verify_decoded_frame(struct verifier *verifier, const struct streaminfo *info,
                          struct view bytes, const struct coded_frame *frame, uint64_t position,
                          const uint8_t *pcm, struct failure *failure);
