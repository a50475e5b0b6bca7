// libFLAC as a witness on one frame of a job, sound or not.
#pragma once

#include "decode/job.h"

// Where libFLAC finds that the frame ends, whatever its CRC-16; 0 if it finds no end.
uint32_t libflac_frame_length(const struct decode_job *job, uint32_t n);

// Aborts the test unless libFLAC agrees with a decoded job on the frame's soundness, length and
// kept samples. They may differ in just two ways, where libFLAC accepts what RFC 9639 forbids. Both
// are worked out from libFLAC's own parsing, and then the job must have refused the frame:
// - A residual is -2^31.
// - In exact arithmetic, a sample does not fit the depth. libFLAC looks only after its sums have
//   wrapped around, and older versions do not look.
void check_with_libflac(const struct decode_job *job, uint32_t n);
