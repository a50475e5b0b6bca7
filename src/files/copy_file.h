// Copies a file as it is, by the rules for any output. Its input always stays.
#pragma once

#include "files/conversion.h"

// Does all the work, and leaves nothing for the engine.
bool copy_file(struct conversion *conversion, struct failure *failure);
