// What an output file takes over from its input, besides the contents.
#pragma once

#include "files/original.h"

// It succeeds on file systems that have no place for them.
bool copy_times(const struct original *from, int to, struct failure *failure);

// For an output that will outlive its input: the owner, the group and the extended attributes,
// access control lists among them. Call it before access_apply.
bool copy_ownership(const struct original *from, int to, struct failure *failure);
