// Every variant of the CPU's decoder that this host can run, held to the same results.
#pragma once

#include "decode/job.h"

// What a job's PCM holds before it is decoded.
enum { UNTOUCHED = 0xA5 };

// Fills in the job's verdicts and PCM. Aborts the test unless all variants agree on the verdicts
// and on the sound frames' samples, and write nothing but kept samples.
void decode_on_each(struct decode_job *job);
