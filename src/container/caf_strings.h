// The tags in a CAF's info chunk.
#pragma once

#include "tags/tags.h"

bool caf_strings_read(struct tags *tags, struct view body, struct failure *failure);
