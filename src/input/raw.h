// PCM with no header.
#pragma once

#include "input/reader.h"

bool raw_open(struct input *input, struct failure *failure);
