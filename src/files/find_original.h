// Looks at a FLAC file's foreign metadata, ahead of a run that restores it.
#pragma once

#include "base/failure.h"

// Leaves `*container` alone if there is no foreign metadata.
bool find_original(const char *path, flacuda_container *container, struct failure *failure);
