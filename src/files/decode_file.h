// Decodes one FLAC file to WAV, AIFF or raw audio.
#pragma once

#include "files/conversion.h"

// Readies the conversion for the engine. A dry run leaves `finish` unset.
bool decode_file(struct conversion *conversion, struct failure *failure);
