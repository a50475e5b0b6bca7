// The permissions and the times that an output file gets. It is open to no more people than its
// input, or than the file whose name it takes.
#pragma once

#include "files/conversion.h"

// The output's folder must exist.
struct permissions draft_permissions(const struct conversion *conversion);

// Returns false, and leaves `access` unset, if the output is to keep its draft's permissions. That
// is never so for a conversion with `copies_access`.
bool find_output_access(const struct conversion *conversion, struct access *access);

bool set_output_access(const struct conversion *conversion, struct failure *failure);
bool set_output_times(const struct conversion *conversion, struct failure *failure);
