// What an output file takes over from its input, besides the contents.
#pragma once

#include "core/files/original.h"

// These two succeed on file systems, such as FAT, that have no place for the attribute.
bool copy_permissions(const struct original *from, int to, struct failure *failure);
bool copy_times(const struct original *from, int to, struct failure *failure);

// For an output that will replace its input: the owner, the group and the extended attributes,
// access control lists among them. Call it before copy_permissions.
bool copy_ownership(const struct original *from, int to, struct failure *failure);
