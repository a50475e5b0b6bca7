// The GPUs, in words.
#pragma once

#include <stdio.h>

#include "flacuda.h"

// Prints one line, unless the call fails.
flacuda_status describe_device(FILE *stream, int device);
void list_devices(void);
