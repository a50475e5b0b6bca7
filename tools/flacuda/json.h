// The lines of --json. Their fields are public: add to them, but never rename or remove one.
#pragma once

#include "flacuda.h"

void print_json_result(const flacuda_file *file, const flacuda_file_result *result);
