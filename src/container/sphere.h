// What libsndfile does not tell of a NIST SPHERE header, which is lines of text.
#pragma once

#include "container/source.h"

// Refuses compressed audio by the name of its coding. Any other kind of file passes.
bool sphere_check_coding(struct source *source, uint64_t start, struct failure *failure);

// False if the header states no length.
bool sphere_length(struct source *source, uint64_t start, uint64_t *samples);
