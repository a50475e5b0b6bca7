// ID3v1: fields of fixed sizes, which NULs or spaces fill up.
#pragma once

#include "tags/tags.h"

enum { ID3V1_BYTES = 128 };

// Reads the 128 bytes that begin with "TAG".
bool id3v1_read(struct tags *tags, const uint8_t *tag, struct failure *failure);
