// The vendor string of a file that flacuda_encode_files writes. It names the version and the
// settings, so that FLACUDA_IN_PLACE can tell which files it has done already.
#pragma once

#include "flacuda.h"

enum { VENDOR_BYTES = 256 };

void write_vendor(char vendor[VENDOR_BYTES], const flacuda_settings *settings);
