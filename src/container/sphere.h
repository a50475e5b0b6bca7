// The fields of a NIST SPHERE header that libsndfile does not report. The header is lines of text.
#pragma once

#include "os/source.h"

// Refuses compressed audio by the name of its coding. Accepts any file that is not SPHERE.
bool sphere_check_coding(struct source *source, uint64_t start, struct failure *failure);

// False if the header states no length.
bool sphere_length(struct source *source, uint64_t start, uint64_t *samples);
