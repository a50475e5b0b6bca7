// The one place that asks which system this is. Each side defines the same types and macros.
#pragma once

#ifdef _WIN32
#include "os/windows/types.h"
#else
#include "os/posix/types.h"
#endif
