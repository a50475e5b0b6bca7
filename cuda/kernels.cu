// Every kernel, as one translation unit: the library embeds and loads a single module.
#include "base/portable.h"
