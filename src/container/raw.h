// PCM with no header.
#pragma once

#include "container/reader.h"

bool raw_open(struct input *input, struct failure *failure);
