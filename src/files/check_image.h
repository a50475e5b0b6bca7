// An image's own errand. Its tracks each read only a part, so this checks what only the whole can
// show: a FLAC file's MD5, and whether anything in the image would be lost with it.
#pragma once

#include "files/conversion.h"

bool check_image(struct conversion *conversion, struct failure *failure);
