// Sun and NeXT's AU, in either byte order.
#pragma once

#include "container/reader.h"

bool au_begins_at(struct source *source, uint64_t start);
bool au_open(struct input *input, uint64_t start, struct failure *failure);
