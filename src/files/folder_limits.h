// A file in a private folder is private, whatever its own permissions say. So an output that leaves
// such a folder behind needs narrower permissions than its input has.
#pragma once

#include "os/access.h"

// Takes from `access` the people whom a folder on the way to `input` keeps out, unless a folder on
// the way to `output` keeps them out too. The output's folder must exist.
void narrow_by_input_folders(struct access *access, const char *input, const char *output);
