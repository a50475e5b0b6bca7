// FLACUDA_TEST_ONLY: a conversion that decodes its input, and writes nothing.
#pragma once

#include "files/conversion.h"

bool test_file(struct conversion *conversion, struct failure *failure);
