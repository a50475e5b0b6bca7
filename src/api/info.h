// Hands a FLAC input's facts, tags and pictures to a caller.
#pragma once

#include "container/input_facts.h"

// `metadata` may be NULL. After a failure, there is nothing to free.
bool info_export(const struct input_facts *facts, flacuda_info *info, flacuda_metadata **metadata,
                 struct failure *failure);
