// Gets a changed frame past its CRC-16, so that the checks behind that are reached.
#pragma once

#include "decode/job.h"

// Mends the CRC where libFLAC finds the frame's end, or else where our decoder stops reading.
void mend_where_it_ends(const struct decode_job *job, uint32_t n);
