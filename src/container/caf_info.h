// The tags in a CAF's info chunk.
#pragma once

#include "base/view.h"
#include "tags/tags.h"

bool caf_info_read(struct tags *tags, struct view body, struct failure *failure);
