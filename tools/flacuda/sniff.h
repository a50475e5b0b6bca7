// Whether a file whose extension leaves it in doubt is audio.
#pragma once

#include <stdbool.h>

// True for audio that is damaged too, and for a file that cannot be read, so that encoding it fails
// and says why.
bool seems_to_be_audio(const char *path);

// Whether an Ogg file begins with a FLAC stream, or cannot be read, which the run should report.
bool seems_to_be_ogg_flac(const char *path);
